#pragma once

#include "cdscore/metrics/evaluation.h"
#include "cdscore/report/page.h"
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

// The headline figures of metrics.json with their intervals; those that are null are left out.
Table HeadlineTable(const Json& metrics);
// A row for each entry of a list in metrics.json, such as "per_image".
Table BreakdownTable(const Json& entries);
// Each indication's APs beside the paper's. Without rows unless the data set is the paper's.
Table PaperTable(const Json& metrics);
Table ConfusionTable(const Json& confusion, const std::string& corner);
std::string MatchingText(const Json& protocol);
std::string ProtocolText(const Json& protocol);

Page EvaluationReport(const Json& metrics, const Outcomes& pooled,
                      const std::vector<ErrorField>& worst);

}  // namespace cdscore
