#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "cdscore/core/class_set.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/metrics/calls.h"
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
  // Of the scored class, for each image where the truth gives one.
  std::vector<double> true_counts;
  std::vector<double> found_counts;
  CallOutcomes calls;

  Outcomes& operator+=(const Outcomes& other);
};

struct CellComparison {
  Outcomes outcomes;
  std::vector<int> partners;  // of the predictions
};

// `weak` are further predictions under the model's thresholds, which only the curve sees.
CellComparison CompareCells(const Cells& truth, const Cells& predictions, const Cells& weak,
                            MatchingProtocol protocol, const Completeness& complete);

// A figure that needs a class which the truth marks only in part is undefined.
struct ClassMetrics {
  Hits hits;
  Figure precision;
  Figure recall;
  Figure f1;
  Figure ap;
  Figure ap_fine;
  Figure best_threshold;
};

struct CellMetrics {
  int images = 0;
  std::optional<Confusion> confusion;  // where the truth marks cells
  ClassMetrics detection;              // whatever the class; it has no AP
  std::map<CellClass, ClassMetrics> classes;
  Figure map;
  Figure map_fine;
  Figure mean_class_f1;
  Figure class_agreement;
  Figure tumor_other_agreement;
  // Of the scored class, over the images where the truth gives a count.
  size_t counted_images = 0;
  Figure mean_true_count;
  Figure mean_found_count;
  CountAgreement counts;
  NamedFigures calls;

  static CellMetrics Of(const Outcomes& outcomes, const ClassSet& classes,
                        const Completeness& complete);
  // All that is neither a count nor a threshold.
  NamedFigures Rates(const ClassSet& names) const;
};

NamedFigures RatesWithIntervals(const std::vector<Outcomes>& groups, const ClassSet& classes,
                                const Completeness& complete);

}  // namespace cdscore
