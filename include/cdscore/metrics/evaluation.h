#pragma once

#include <memory>

#include "cdscore/io/json.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/metrics/statistics.h"

namespace cdscore {

// How the predictions fared on one image, or on several added up.
struct Outcomes {
  int images = 0;
  // Where the truth marks cells.
  int images_with_cells = 0;
  Confusion confusion;
  ScoreCurve curve;
  bool unscored = false;  // some predictions have no score, so the curve means nothing
  // Of immune cells, for each image where the truth gives one.
  std::vector<double> true_counts;
  std::vector<double> found_counts;

  Outcomes& operator+=(const Outcomes& other);
};

struct CellComparison {
  Outcomes outcomes;
  std::vector<int> partners;  // of the predictions
};

// `weak` are further predictions under the model's thresholds, which only the curve sees.
CellComparison CompareCells(const Cells& truth, const Cells& predictions, const Cells& weak,
                            MatchingProtocol protocol, const Completeness& complete);

// Rows by name, each with its columns by name.
Json ToJson(const Confusion& confusion);

// The figures of metrics.json. Those that need a class which the truth marks only in part are null.
Json FiguresOf(const Outcomes& outcomes, const Completeness& complete);

// For each figure that is no count; see Bootstrap().
Json BootstrapIntervals(const std::vector<Outcomes>& groups, const Completeness& complete);

}  // namespace cdscore
