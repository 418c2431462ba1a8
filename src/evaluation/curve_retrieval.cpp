#include "cdscore/evaluation/curve_retrieval.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/report/page.h"
#include "cdscore/result/versions.h"
#include "cdscore/spatial/curve_matching.h"

namespace cdscore {
namespace {

constexpr size_t kMaxPlots = 24;

using Rows = std::vector<std::vector<double>>;

Plot::Series Line(const std::string& name, const std::vector<double>& values, size_t colour) {
  Plot::Series line{name, SeriesColour(colour)};
  for (double position = 0.5; const double value : values)
    line.points.push_back({position++ * kSeriesStep.value - kSeriesReach.value, value});
  return line;
}

// A tie counts against the true partner.
std::vector<Json> Retrieval(const CurveSets& curves, const Rows& distances, int top) {
  std::vector<Json> retrieval;
  for (int k = 1; k <= top; ++k) {
    const auto found = std::ranges::count_if(curves.pairs, [&](const auto& pair) {
      const std::vector<double>& row = distances[pair.first];
      return std::ranges::count_if(
                 row, [&](double distance) { return distance <= row[pair.second]; }) <= k;
    });
    retrieval.push_back({{"k", k},
                         {"found", found},
                         {"pairs", curves.pairs.size()},
                         {"rate", OrNull(Ratio(static_cast<double>(found),
                                               static_cast<double>(curves.pairs.size())))}});
  }
  return retrieval;
}

}  // namespace

void CurveMatchSettings::Declare(Options& options) {
  sets.Declare(options);
  options.Add("band_um", band, "How far the warping may shift a curve").Within(0, 2000);
  options.Add("top", top, "How many nearest curves to list").Within(1, 100);
}

Outcome MatchCurves(const CurveMatchSettings& settings, const Output& output) {
  const CurveSets curves = settings.sets.Load();
  const std::vector<NamedCurve>& queries = curves.sets[0];
  const std::vector<NamedCurve>& targets = curves.sets[1];
  const Json config = RecordOf(settings);
  ResultFolder result(output.At(output.Folder()), "matches.json", {config, curves.fingerprints});

  Rows distances(queries.size());
  tbb::parallel_for(size_t{0}, queries.size(), [&](size_t i) {
    for (const NamedCurve& target : targets) {
      distances[i].push_back(
          WarpedDistance(queries[i].series, target.series,
                         static_cast<int>(settings.band.value / kSeriesStep.value)));
    }
  });

  Page page("Curve matching", Format("Constrained dynamic time warping of z-scored curves over "
                                     "±2 mm, within a band of {} µm.",
                                     FormatNumber(settings.band.value, 0)));
  const std::vector<Json> retrieval = Retrieval(curves, distances, settings.top);
  Table rates = TableOf(retrieval);
  rates.columns[0] = "top_k";
  page.AddTable(rates);
  Table matrix{{"first"}};
  for (const NamedCurve& target : targets) matrix.columns.push_back(target.name);
  Json matches;
  for (size_t i = 0; i < queries.size(); ++i) {
    std::ranges::copy(distances[i], back_inserter(matrix.rows.emplace_back(1, queries[i].name)));
    std::vector<size_t> order(targets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t j) { return distances[i][j]; });
    order.resize(std::min<size_t>(order.size(), settings.top));
    Json& match = matches.emplace_back(Json{{"name", queries[i].name}});
    for (const size_t j : order)
      match["nearest"].push_back({{"name", targets[j].name}, {"distance", distances[i][j]}});
    if (i >= kMaxPlots) continue;
    page.AddPlot({"Distance from the front (µm)",
                  "z-score",
                  {Line(queries[i].name, queries[i].series, 0),
                   Line(targets[order[0]].name, targets[order[0]].series, 1)}},
                 Format("{} and its nearest, at a distance of {}.", queries[i].name,
                        Readable(distances[i][order[0]], 2)),
                 "plots/match-" + std::to_string(i + 1));
  }
  result.Write("distances.csv", ToCsv(matrix));
  page.WriteTo(result);
  result.Commit(WithProvenance({{"retrieval", retrieval}, {"matches", matches}}, config));
  return {ToText(rates)};
}

}  // namespace cdscore
