#pragma once

#include <span>
#include <string>
#include <vector>

#include "cdscore/metrics/evaluation.h"
#include "cdscore/report/page.h"
#include "cdscore/result/evaluation_results.h"
#include "cdscore/slide/snapshot.h"

namespace cdscore {

// The field of an image with the most errors.
struct ErrorField {
  enum Kind : uint8_t { kHit, kWrongClass, kMissed, kFalse, kUnjudged };

  std::string caption;
  double errors = 0;
  Mpp mpp;
  Snapshot snapshot;
  std::vector<std::pair<Point, Kind>> marks;

  // Leaves the snapshot with an extent and no image.
  static ErrorField Worst(const Cells& truth, const Cells& predictions,
                          std::span<const int> partners, const Completeness& complete, Mpp mpp);
};

// The figures with their intervals, and each class's best threshold.
Table HeadlineTable(const CellEvaluation& evaluation);
// Each indication's APs beside the paper's. Without rows unless the data set is the paper's.
Table PaperTable(const CellEvaluation& evaluation);
Table ConfusionTable(const Confusion& confusion, const ClassSet& classes,
                     const std::string& corner);

std::string MatchingText(const MatchingRecord& matching);
std::string ProtocolText(const CellEvaluation& evaluation);

Page EvaluationReport(const CellEvaluation& evaluation, const Outcomes& pooled,
                      const std::vector<ErrorField>& worst);

}  // namespace cdscore
