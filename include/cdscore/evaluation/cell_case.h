#pragma once

#include <optional>

#include "cdscore/analysis/cell_detector.h"
#include "cdscore/evaluation/cell_files.h"
#include "cdscore/evaluation/evaluator.h"
#include "cdscore/report/evaluation_report.h"

namespace cdscore {

struct CaseResult {
  Outcomes outcomes;
  ErrorField worst;
  int64_t true_immune = 0;  // over the whole truth file
  std::optional<ModelRecord> model;
};

struct CaseContext {
  const ComparisonSettings& comparison;
  const LabelSettings& labels;
  ClassSet classes;
  const CellDetector* detector = nullptr;           // null if the predictions are given
  std::optional<std::pair<SlideFrame, Mpp>> frame;  // where it is the same for all cases
};

// Compares the cells of one image with its truth.
CaseResult EvaluateCase(const EvaluationCase& image, const CaseContext& context);

}  // namespace cdscore
