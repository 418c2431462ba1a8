#include "cdscore/spatial/region_scores.h"

#include <algorithm>
#include <numeric>
#include <span>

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

// One side of the front, split at the margin's width.
struct Side {
  RegionTotals margin;
  RegionTotals beyond;
};

// Adds it to the curve too, if there are `bins`.
Side SplitSide(const RegionContents& side, bool in_tumor, const std::optional<SegmentBvh>& front,
               const MarginRule& rule, std::span<RegionTotals> bins) {
  if (!front) return {{}, side.Totals()};
  Side split;
  for (size_t zone = 0; const RegionTotals& totals : side.ByZone(*front, rule)) {
    RegionTotals& part = MarginRule::IsInMargin(zone) ? split.margin : split.beyond;
    part += totals;
    if (const std::optional<size_t> bin = rule.BinOf(zone++, in_tumor); bin && !bins.empty())
      bins[*bin] += totals;
  }
  return split;
}

StandardRegions MarginRegions(const Side& inner, const Side& outer) {
  RegionTotals margin = inner.margin;
  margin += outer.margin;
  return {.margin = margin,
          .core = inner.beyond,
          .inner_margin = inner.margin,
          .outer_margin = outer.margin};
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
              const MarginRule& rule, Mpp mpp, RegionScores& scores,
              std::vector<StandardRegions>& further) {
  const Box box = Bounds(piece.shape).Grown(2 * mpp.ToPixels(kWidestGap));
  const Outlines near{Around(outlines.tumor, box), Around(outlines.excluded, box)};
  const Shape tissue = Difference(piece.shape, near.excluded);
  const Shape tumor = Intersection(tissue, near.tumor);
  std::vector<Segment> front;
  if (!tumor.empty()) front = FindFront(piece.shape, near, rule.host_depth, mpp);

  const std::unique_ptr<RegionContents> in_tissue = slide.Within(tissue);
  const std::unique_ptr<RegionContents> in_tumor = in_tissue->Within(tumor);
  StandardRegions regions{in_tissue->Totals()};
  if (!near.excluded.empty())
    RequireSum(slide.Within(piece.shape)->Totals(),
               {regions.tissue, slide.Within(Intersection(piece.shape, near.excluded))->Totals()},
               piece.number);
  if (!outlines.tumor.empty()) {
    regions.tumor = in_tumor->Totals();
    const std::unique_ptr<RegionContents> in_host =
        in_tissue->Within(Difference(tissue, near.tumor));
    std::optional<SegmentBvh> index;
    if (!front.empty()) index.emplace(front);
    const auto split_at = [&](Microns width, std::span<RegionTotals> bins) {
      MarginRule at_width = rule;
      at_width.width = width;
      const Side inner = SplitSide(*in_tumor, /*in_tumor=*/true, index, at_width, bins);
      const Side outer = SplitSide(*in_host, /*in_tumor=*/false, index, at_width, bins);
      RequireSum(regions.tissue, {inner.beyond, inner.margin, outer.margin, outer.beyond},
                 piece.number);
      return MarginRegions(inner, outer);
    };
    regions += split_at(rule.width, scores.bins);
    for (size_t i = 0; i < further.size(); ++i) further[i] += split_at(rule.further_widths[i], {});
  }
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
  std::vector<StandardRegions> further;
  if (!outlines.tumor.empty()) {
    scores.total = MarginRegions({}, {});
    further.resize(rule.further_widths.size(), scores.total);
    scores.total.tumor.emplace();
  }
  for (const Piece& piece : pieces) AddPiece(slide, piece, outlines, rule, mpp, scores, further);
  for (size_t i = 0; i < further.size(); ++i) {
    for (const auto& [name, region] : kTumorRegions) {
      if (const std::optional<RegionTotals>& totals = further[i].*region)
        scores.named.emplace_back(
            Format("{}_{}um", name, FormatNumber(rule.further_widths[i].value, 1)), *totals);
    }
  }
  for (const Region& region : outlines.named) {
    const Shape shape = Intersection(Near(scores.tissue, Bounds(region.shape)), region.shape);
    scores.named.emplace_back(region.name, slide.Within(shape)->Totals());
  }
  return scores;
}

CellPlaces PlaceCells(const Cells& cells, const std::vector<Piece>& pieces,
                      const Outlines& outlines, const MarginRule& rule, Mpp mpp) {
  CellPlaces places{std::vector<const char*>(cells.size(), "excluded"),
                    std::vector<float>(cells.size(), NAN)};
  std::vector<size_t> by_y(cells.size());
  std::iota(by_y.begin(), by_y.end(), 0);
  const auto y_of = [&](size_t i) { return cells[i].centre.y; };
  std::ranges::sort(by_y, {}, y_of);
  for (const Piece& piece : pieces) {
    const Box box = Bounds(piece.shape).Grown(2 * mpp.ToPixels(kWidestGap));
    const Outlines near{Around(outlines.tumor, box), Around(outlines.excluded, box)};
    const ShapeIndex tissue(Difference(piece.shape, near.excluded));
    const ShapeIndex tumor(near.tumor);
    std::optional<SegmentBvh> front;
    if (!near.tumor.empty()) {
      if (std::vector<Segment> segments = FindFront(piece.shape, near, rule.host_depth, mpp);
          !segments.empty())
        front.emplace(std::move(segments));
    }
    for (auto i = std::ranges::lower_bound(by_y, box.min.y, {}, y_of);
         i != by_y.end() && y_of(*i) < box.max.y; ++i) {
      const Point centre = cells[*i].centre;
      if (!box.Contains(centre) || !tissue.Contains(centre)) continue;
      const bool in_tumor = tumor.Contains(centre);
      const double distance = front ? mpp.ToMicrons(front->DistanceTo(centre)).value : NAN;
      places.distances_um[*i] = static_cast<float>(in_tumor ? -distance : distance);
      places.regions[*i] = in_tumor ? "core" : "host";
      if (distance <= rule.width.value)
        places.regions[*i] = in_tumor ? "inner_margin" : "outer_margin";
    }
  }
  return places;
}

}  // namespace cdscore
