#include "cdscore/spatial/region_scores.h"

#include <algorithm>

#include "cdscore/annotation/polygons.h"
#include "cdscore/spatial/front.h"

namespace cdscore {
namespace {

// The polygons that can touch `box`; most pieces lie far from most outlines.
Shape Near(const Shape& shape, const Box& box) {
  Shape near;
  std::ranges::copy_if(shape, back_inserter(near), [&](const Polygon& polygon) {
    return Bounds(polygon.outline).Overlaps(box);
  });
  return near;
}

// Cut to a crumb's surroundings, a long outline is not worked through again in every step. The
// cut lies on glass, so it makes no front.
Shape Around(const Shape& shape, const Box& box) {
  const Shape near = Near(shape, box);
  const Box bounds = Bounds(near);
  const bool far_larger = bounds.Width() * bounds.Height() > 4 * box.Width() * box.Height();
  return far_larger ? Intersection(near, Shape(1, {Corners(box)})) : near;
}

// Adds one side of the front to the margin and to the curve. Returns what lies beyond the margin.
RegionTotals AddSide(const std::vector<RegionTotals>& zones, bool in_tumor, const MarginRule& rule,
                     RegionTotals& margin, std::vector<RegionTotals>& bins) {
  RegionTotals beyond;
  for (size_t zone = 0; zone < zones.size(); ++zone) {
    RegionTotals& region = MarginRule::IsInMargin(zone) ? margin : beyond;
    region += zones[zone];
    if (const std::optional<size_t> bin = rule.BinOf(zone, in_tumor)) bins[*bin] += zones[zone];
  }
  return beyond;
}

// A fault in the geometry must not pass for a density. A few cells or pixels may lie on an edge.
void RequireSum(const RegionTotals& whole, const std::vector<RegionTotals>& parts, int piece) {
  RegionTotals sum;
  for (const RegionTotals& part : parts) sum += part;
  const auto cells = [](const RegionTotals& totals) {
    return static_cast<double>(std::reduce(totals.counts.begin(), totals.counts.end()));
  };
  if (std::abs(sum.area_mm2 - whole.area_mm2) <= 1e-3 * whole.area_mm2 + 1e-4 &&
      std::abs(cells(sum) - cells(whole)) <= 1e-3 * cells(whole) + 2)
    return;
  throw Error(
      Format("the regions of piece {} add up to {} mm2 and {} cells, not {} and {}; simplify the "
             "outlines, and report this",
             piece, FormatNumber(sum.area_mm2, 4), cells(sum), FormatNumber(whole.area_mm2, 4),
             cells(whole)));
}

void AddPiece(const RegionContents& slide, const Piece& piece, const Outlines& outlines,
              const MarginRule& rule, Mpp mpp, RegionScores& scores) {
  const Box box = Bounds(piece.shape).Grown(2 * mpp.ToPixels(kWidestGap));
  const Outlines near{Around(outlines.tumor, box), Around(outlines.excluded, box)};
  const Shape tissue = Difference(piece.shape, near.excluded);
  const Shape tumor = Intersection(tissue, near.tumor);
  std::vector<Segment> front;
  if (!tumor.empty()) front = FindFront(piece.shape, near, rule.host_depth, mpp);

  const std::unique_ptr<RegionContents> in_tissue = slide.Within(tissue);
  const std::unique_ptr<RegionContents> in_tumor = in_tissue->Within(tumor);
  RegionTotals core = in_tumor->Totals();
  RegionTotals margin;
  StandardRegions regions{in_tissue->Totals()};
  if (!near.excluded.empty())
    RequireSum(slide.Within(piece.shape)->Totals(),
               {regions.tissue, slide.Within(Intersection(piece.shape, near.excluded))->Totals()},
               piece.number);
  if (!near.tumor.empty()) {
    const std::unique_ptr<RegionContents> in_host =
        in_tissue->Within(Difference(tissue, near.tumor));
    RegionTotals beyond = in_host->Totals();
    if (!front.empty()) {
      const SegmentBvh index(front);
      core = AddSide(in_tumor->ByZone(index, rule), /*in_tumor=*/true, rule, margin, scores.bins);
      beyond = AddSide(in_host->ByZone(index, rule), /*in_tumor=*/false, rule, margin, scores.bins);
    }
    RequireSum(regions.tissue, {core, margin, beyond}, piece.number);
  }
  if (!outlines.tumor.empty()) regions = {regions.tissue, in_tumor->Totals(), margin, core};
  scores.total += regions;
  scores.pieces.emplace_back(piece.number, regions);
  std::ranges::copy(front, back_inserter(scores.front));
  std::ranges::copy(tissue, back_inserter(scores.tissue));
  std::ranges::copy(tumor, back_inserter(scores.tumor));
}

}  // namespace

RegionScores ScoreRegions(const RegionContents& slide, const std::vector<Piece>& pieces,
                          const Outlines& outlines, const MarginRule& rule, Mpp mpp) {
  RegionScores scores{.bins = std::vector<RegionTotals>(2 * rule.Bins())};
  if (!outlines.tumor.empty()) scores.total = {{}, RegionTotals(), RegionTotals(), RegionTotals()};
  for (const Piece& piece : pieces) AddPiece(slide, piece, outlines, rule, mpp, scores);
  for (const Region& region : outlines.named) {
    const Shape shape = Intersection(Near(scores.tissue, Bounds(region.shape)), region.shape);
    scores.named.emplace_back(region.name, slide.Within(shape)->Totals());
  }
  return scores;
}

}  // namespace cdscore
