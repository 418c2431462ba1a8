#include "cdscore/metrics/bootstrap.h"

#include <tbb/parallel_for.h>
#include <numeric>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/random.h"
#include "cdscore/metrics/statistics.h"

namespace cdscore {

Json ToJson(const NamedFigures& figures) {
  Json json = Json::object();
  for (const auto& [name, figure] : figures) json[Json::json_pointer(name)] = OrNull(figure);
  return json;
}

std::vector<std::string> NamesOf(const NamedFigures& figures) {
  std::vector<std::string> names;
  for (const auto& [name, figure] : figures) names.push_back(name);
  return names;
}

void AddAgreement(NamedFigures& figures, const std::string& prefix,
                  const CountAgreement& agreement) {
  figures.insert(figures.end(), {{prefix + "/mae", agreement.mae},
                                 {prefix + "/bias", agreement.bias},
                                 {prefix + "/lower_limit", agreement.lower_limit},
                                 {prefix + "/upper_limit", agreement.upper_limit},
                                 {prefix + "/lin", agreement.lin},
                                 {prefix + "/pearson", agreement.pearson},
                                 {prefix + "/spearman", agreement.spearman}});
}

Json Bootstrap(size_t groups, const FiguresOfGroups& figures) {
  if (groups < 2) return nullptr;
  std::vector<NamedFigures> draws(kBootstrapDraws);
  tbb::parallel_for(0, kBootstrapDraws, [&](int draw) {
    ThrowIfInterrupted();
    Random random{draw};
    std::vector<int> drawn(groups);
    for (int& group : drawn) group = random.Below(groups);
    draws[draw] = figures(drawn);
  });
  Json intervals;
  for (size_t i = 0; i < draws[0].size(); ++i) {
    std::vector<double> values;
    for (const NamedFigures& draw : draws) {
      if (const Figure figure = draw[i].second) values.push_back(*figure);
    }
    intervals[Json::json_pointer(draws[0][i].first)] =
        values.empty() ? Json()
                       : Json{OrNull(Quantile(values, 0.025)), OrNull(Quantile(values, 0.975))};
  }
  return intervals;
}

Json WithIntervals(size_t groups, const FiguresOfGroups& figures) {
  std::vector<int> all(groups);
  std::iota(all.begin(), all.end(), 0);
  Json json = ToJson(figures(all));
  json["intervals"] = Bootstrap(groups, figures);
  return json;
}

}  // namespace cdscore
