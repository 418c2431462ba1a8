#include "cdscore/metrics/bootstrap.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/quantile.h"
#include "cdscore/core/random.h"

namespace cdscore {

Figure ValueOf(const NamedFigures& figures, std::string_view name) {
  const auto found = std::ranges::find(figures, name, &NamedFigure::name);
  return found == figures.end() ? std::nullopt : found->value;
}

void AddAgreement(NamedFigures& figures, const std::string& prefix,
                  const CountAgreement& agreement) {
  figures.insert(figures.end(), {{prefix + "mae", agreement.mae},
                                 {prefix + "bias", agreement.bias},
                                 {prefix + "lower_limit", agreement.lower_limit},
                                 {prefix + "upper_limit", agreement.upper_limit},
                                 {prefix + "lin", agreement.lin},
                                 {prefix + "pearson", agreement.pearson},
                                 {prefix + "spearman", agreement.spearman}});
}

NamedFigures WithIntervals(size_t groups, const FiguresOfGroups& figures) {
  std::vector<int> all(groups);
  std::iota(all.begin(), all.end(), 0);
  NamedFigures overall = figures(all);
  if (groups < 2) return overall;
  std::vector<NamedFigures> draws(kBootstrapDraws);
  tbb::parallel_for(0, kBootstrapDraws, [&](int draw) {
    ThrowIfInterrupted();
    Random random{draw};
    std::vector<int> drawn(groups);
    for (int& group : drawn) group = random.Below(groups);
    draws[draw] = figures(drawn);
  });
  for (size_t i = 0; i < overall.size(); ++i) {
    std::vector<double> values;
    for (const NamedFigures& draw : draws) {
      if (const Figure figure = draw[i].value) values.push_back(*figure);
    }
    const Figure low = Quantile(values, 0.025);
    const Figure high = Quantile(values, 0.975);
    if (low && high) overall[i].interval = {*low, *high};
  }
  return overall;
}

}  // namespace cdscore
