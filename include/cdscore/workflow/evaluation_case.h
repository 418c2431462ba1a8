#pragma once

#include "cdscore/dataset/dataset.h"
#include "cdscore/report/evaluation_report.h"
#include "cdscore/workflow/cell_detector.h"
#include "cdscore/workflow/cell_files.h"
#include "cdscore/workflow/evaluator.h"

namespace cdscore {

struct CaseResult {
  Outcomes outcomes;
  ErrorField worst;
  int64_t true_immune = 0;  // over the whole truth file
  Json model;
};

struct CaseContext {
  const ComparisonSettings& comparison;
  const LabelSettings& labels;
  const CellDetector* finder = nullptr;
  std::optional<std::pair<SlideFrame, Mpp>> frame;  // where it is the same for all cases
};

CaseResult EvaluateCase(const EvaluationCase& image, const CaseContext& context);

}  // namespace cdscore
