#pragma once

#include <span>
#include <vector>

#include "cdscore/metrics/tally.h"

namespace cdscore {

using Values = std::span<const double>;

Figure Mean(Values values);
// The sample deviation, over n - 1.
Figure Deviation(Values values);
// From 1; ties take the mean of their ranks.
std::vector<double> Ranks(Values values);

Figure Pearson(Values a, Values b);
Figure Spearman(Values a, Values b);
Figure LinConcordance(Values a, Values b);

// Of categories numbered from 0.
Figure CohenKappa(std::span<const int> a, std::span<const int> b, bool quadratic);

// How measured counts agree with true ones.
struct CountAgreement {
  Figure
      qwk;  // quadratic weighted kappa over LYSTO's bins: 0, 1-5, 6-10, 11-20, 21-50, 51-200, more
  Figure mae;
  Figure bias;         // measured less true
  Figure lower_limit;  // Bland-Altman: the bias and 1.96 deviations
  Figure upper_limit;
  Figure lin;
  Figure pearson;
  Figure spearman;
};

CountAgreement CompareCounts(Values truth, Values measured);

}  // namespace cdscore
