#pragma once

#include <vector>

#include "cdscore/metrics/tally.h"

namespace cdscore {

// Yes-or-no calls against the truth.
struct BinaryTable : Hits {
  int64_t tn = 0;

  void Count(bool truth, bool called) { ++(truth ? (called ? tp : fn) : (called ? fp : tn)); }
  Figure Specificity() const;
  // The mean of recall and specificity.
  Figure BalancedAccuracy() const;
  BinaryTable& operator+=(const BinaryTable& other);
};

struct ScoredCase {
  double score = 0;
  bool truth = false;
};

// From (0, 0) to (1, 1): the false and the true positive rate at each score. Empty unless both
// kinds of case occur.
std::vector<Point> RocCurve(std::vector<ScoredCase> cases);
Figure AreaUnderRoc(std::vector<ScoredCase> cases);

}  // namespace cdscore
