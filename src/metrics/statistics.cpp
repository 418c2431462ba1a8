#include "cdscore/metrics/statistics.h"

#include <algorithm>
#include <numeric>

namespace cdscore {
namespace {

// The sum of products of the deviations from the means.
double CoMoment(Values a, Values b) {
  const double mean_a = Mean(a).value_or(0);
  const double mean_b = Mean(b).value_or(0);
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - mean_a) * (b[i] - mean_b);
  return sum;
}

std::vector<int> LystoBins(Values counts) {
  constexpr std::array kLastOfBin = {0.0, 5.0, 10.0, 20.0, 50.0, 200.0};
  std::vector<int> bins;
  for (const double count : counts) {
    bins.push_back(
        static_cast<int>(std::ranges::lower_bound(kLastOfBin, count) - kLastOfBin.begin()));
  }
  return bins;
}

}  // namespace

Figure Mean(Values values) {
  return Ratio(std::accumulate(values.begin(), values.end(), 0.0),
               static_cast<double>(values.size()));
}

Figure Deviation(Values values) {
  if (values.size() < 2) return std::nullopt;
  return std::sqrt(CoMoment(values, values) / static_cast<double>(values.size() - 1));
}

std::vector<double> Ranks(Values values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin()) + 1) /
                    2);
  }
  return ranks;
}

Figure Pearson(Values a, Values b) {
  return Ratio(CoMoment(a, b), std::sqrt(CoMoment(a, a) * CoMoment(b, b)));
}

Figure Spearman(Values a, Values b) { return Pearson(Ranks(a), Ranks(b)); }

Figure LinConcordance(Values a, Values b) {
  if (a.size() < 2) return std::nullopt;
  const double shift = Mean(a).value_or(0) - Mean(b).value_or(0);
  return Ratio(2 * CoMoment(a, b),
               CoMoment(a, a) + CoMoment(b, b) + static_cast<double>(a.size()) * shift * shift);
}

Figure CohenKappa(std::span<const int> a, std::span<const int> b, bool quadratic) {
  if (a.empty()) return std::nullopt;
  const auto weight = [&](int i, int j) { return quadratic ? (i - j) * (i - j) : i == j ? 0 : 1; };
  const int categories = std::max(std::ranges::max(a), std::ranges::max(b)) + 1;
  std::vector<double> in_a(categories);
  std::vector<double> in_b(categories);
  double observed = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    ++in_a[a[i]];
    ++in_b[b[i]];
    observed += weight(a[i], b[i]);
  }
  double expected = 0;
  for (int i = 0; i < categories; ++i) {
    for (int j = 0; j < categories; ++j) expected += weight(i, j) * in_a[i] * in_b[j];
  }
  expected /= static_cast<double>(a.size());
  return Ratio(expected - observed, expected);
}

CountAgreement CompareCounts(Values truth, Values measured) {
  std::vector<double> differences;
  std::vector<double> errors;
  for (size_t i = 0; i < truth.size(); ++i) {
    errors.push_back(std::abs(differences.emplace_back(measured[i] - truth[i])));
  }
  CountAgreement agreement{.qwk = CohenKappa(LystoBins(truth), LystoBins(measured), true),
                           .mae = Mean(errors),
                           .bias = Mean(differences),
                           .lin = LinConcordance(truth, measured),
                           .pearson = Pearson(truth, measured),
                           .spearman = Spearman(truth, measured)};
  if (const Figure deviation = Deviation(differences); deviation && agreement.bias) {
    agreement.lower_limit = *agreement.bias - 1.96 * *deviation;
    agreement.upper_limit = *agreement.bias + 1.96 * *deviation;
  }
  return agreement;
}

}  // namespace cdscore
