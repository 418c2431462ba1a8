#include "cdscore/spatial/scores.h"

#include <algorithm>
#include <cmath>

namespace cdscore {

Scores Scores::Of(const RegionScores& scored, const OutlineFile& outlines, const MarginRule& rule,
                  Mpp mpp, const std::function<double(const RegionTotals&)>& amount) {
  Scores scores;
  scores.regions = scored.total;
  scores.named = scored.named;
  scores.pieces = scored.pieces;
  scores.drawn = outlines;
  scores.warnings = outlines.warnings;
  scores.held = outlines.held;
  scores.rule = rule;
  scores.front = scored.front;
  for (size_t i = 0; const RegionTotals& bin : scored.bins)
    scores.curve.bins.push_back({rule.CentreOf(i++), bin.area_mm2, amount(bin)});
  scores.peak = FindPeak(scores.curve);

  double length = 0;
  for (const Segment& segment : scored.front)
    length += std::sqrt(SquaredDistance(segment.from, segment.to));
  if (scores.HasTumor()) scores.front_length_um = mpp.ToMicrons(length).value;
  if (!scores.HasTumor() && !outlines.path.empty()) {
    scores.warnings.emplace_back(
        "No region is a tumor, so there is no core or margin; name one with --role NAME=tumor.");
  } else if (scores.HasTumor() && scored.front.empty()) {
    scores.warnings.emplace_back(
        "The tumor borders no host tissue, so it has no front and no margin.");
  }
  return scores;
}

std::vector<std::pair<std::string, std::optional<RegionTotals>>> ScoreTotals::AllRegions() const {
  std::vector<std::pair<std::string, std::optional<RegionTotals>>> all = {
      {"tissue", regions.tissue}};
  for (const auto& [name, region] : kTumorRegions) all.emplace_back(name, regions.*region);
  std::ranges::copy(named, back_inserter(all));
  return all;
}

}  // namespace cdscore
