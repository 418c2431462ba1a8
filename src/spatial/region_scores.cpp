#include "cdscore/spatial/region_scores.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "cdscore/annotation/polygons.h"
#include "cdscore/spatial/distance_areas.h"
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

class Scorer {
 public:
  Scorer(const MarginRule& rule, Mpp mpp) : rule_(rule), mpp_(mpp) {
    scores_.curve.resize(2 * rule.Bins());
    for (size_t i = 0; i <= rule.Bins(); ++i)
      edges_.push_back(mpp.ToPixels({static_cast<double>(i) * rule.bin.value}));
    edges_.push_back(mpp.ToPixels(rule.width));
    std::ranges::sort(edges_);
  }

  void AddPiece(const Piece& piece, const Outlines& outlines, const CellIndex& all_cells) {
    const auto [tissue, tumor, front, drawn_tumor] = GeometryOf(piece, outlines, rule_, mpp_);
    const CellIndex cells = all_cells.Inside(tissue);
    const CellIndex in_tumor = cells.Inside(drawn_tumor);
    RegionCensuses censuses{Census::Of(tissue, cells.All(), mpp_),
                            Census::Of(tumor, in_tumor.All(), mpp_)};

    if (front.empty()) {
      censuses.core = censuses.tumor;
    } else {
      const SegmentBvh tree(front);
      Cells in_host;
      std::ranges::set_difference(cells.All(), in_tumor.All(), back_inserter(in_host), {}, YThenX,
                                  YThenX);
      censuses.core = AddSide(tumor, in_tumor.All(), tree, -1, censuses.margin);
      AddSide(Difference(tissue, drawn_tumor), in_host, tree, 1, censuses.margin);
    }
    scores_.total += censuses;
    scores_.pieces.emplace_back(piece.number, censuses);
    std::ranges::copy(front, back_inserter(scores_.front));
    std::ranges::copy(tissue, back_inserter(scores_.tissue));
    std::ranges::copy(tumor, back_inserter(scores_.tumor));
  }

  RegionScores Finish() { return std::move(scores_); }

 private:
  static std::pair<double, double> YThenX(const Cell& cell) {
    return {cell.centre.y, cell.centre.x};
  }

  // Adds one side of the front to the curve and the margin. Returns what lies beyond the margin.
  Census AddSide(const Shape& shape, const Cells& cells, const SegmentBvh& front, int sign,
                 Census& margin) {
    Census beyond;
    const auto add = [&](double distance, const auto& add_to) {
      const Microns microns = mpp_.ToMicrons(distance);
      add_to(microns <= rule_.width ? margin : beyond);
      if (const std::optional<size_t> bin = rule_.BinAt(microns, sign)) add_to(scores_.curve[*bin]);
    };
    const std::vector<double> areas = AreasByDistance(shape, front, edges_);
    for (size_t i = 0; i < areas.size(); ++i) {
      // Rounding leaves dust in the bins next to the tissue's end.
      const double area = mpp_.ToMm2(areas[i]) > 1e-9 ? mpp_.ToMm2(areas[i]) : 0;
      add(i + 1 < edges_.size() ? (edges_[i] + edges_[i + 1]) / 2 : edges_[i] + 1,
          [&](Census& census) { census.area_mm2 += area; });
    }
    std::vector<double> distances(cells.size());
    tbb::parallel_for(size_t{0}, cells.size(),
                      [&](size_t i) { distances[i] = front.DistanceTo(cells[i].centre); });
    for (size_t i = 0; i < cells.size(); ++i)
      add(distances[i], [&](Census& census) { census.Count(cells[i]); });
    return beyond;
  }

  MarginRule rule_;
  Mpp mpp_;

  std::vector<double> edges_;
  RegionScores scores_;
};

}  // namespace

std::optional<size_t> MarginRule::BinAt(Microns distance, int sign) const {
  const auto steps = static_cast<size_t>(distance.value / bin.value);
  if (steps >= Bins()) return std::nullopt;
  return sign > 0 ? Bins() + steps : Bins() - 1 - steps;
}

Microns MarginRule::CentreOf(size_t index) const {
  return {(static_cast<double>(index) + 0.5 - static_cast<double>(Bins())) * bin.value};
}

PieceGeometry GeometryOf(const Piece& piece, const Outlines& outlines, const MarginRule& rule,
                         Mpp mpp) {
  const Box box = Bounds(piece.shape).Grown(2 * mpp.ToPixels(kWidestGap));
  const Outlines near{Around(outlines.tumor, box), Around(outlines.excluded, box)};
  PieceGeometry geometry{.tissue = Difference(piece.shape, near.excluded),
                         .drawn_tumor = near.tumor};
  geometry.tumor = Intersection(geometry.tissue, near.tumor);
  if (!geometry.tumor.empty()) geometry.front = FindFront(piece.shape, near, rule.host_depth, mpp);
  return geometry;
}

RegionCensuses& RegionCensuses::operator+=(const RegionCensuses& other) {
  tissue += other.tissue;
  tumor += other.tumor;
  margin += other.margin;
  core += other.core;
  return *this;
}

RegionScores ScoreRegions(const CellIndex& cells, const std::vector<Piece>& pieces,
                          const Outlines& outlines, const MarginRule& rule, Mpp mpp) {
  Scorer scorer(rule, mpp);
  for (const Piece& piece : pieces) scorer.AddPiece(piece, outlines, cells);
  RegionScores scores = scorer.Finish();
  for (const Region& region : outlines.named) {
    const Shape shape = Intersection(Near(scores.tissue, Bounds(region.shape)), region.shape);
    scores.named.emplace_back(region.name, Census::Of(shape, cells.Inside(shape).All(), mpp));
  }
  return scores;
}

}  // namespace cdscore
