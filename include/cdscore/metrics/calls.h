#pragma once

#include <array>
#include <span>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/metrics/tally.h"

namespace cdscore {

// How the calls of positive and negative fared, where the truth makes them.
struct CallOutcomes {
  std::array<Hits, 2> hits;            // negative, and positive
  std::vector<double> percent_errors;  // of each image: found less true

  // A hit needs the call and, if the truth gives one, the class. Predictions of a class that the
  // truth marks only in part count nowhere. `partners` are those of the predictions.
  static CallOutcomes Of(const Cells& truth, const Cells& predictions,
                         std::span<const int> partners, const Completeness& complete);

  NamedFigures Rates() const;
  CallOutcomes& operator+=(const CallOutcomes& other);
};

}  // namespace cdscore
