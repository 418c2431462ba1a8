#include "cdscore/spatial/cell_contents.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "cdscore/spatial/distance_areas.h"

namespace cdscore {

std::unique_ptr<RegionContents> CellContents::Within(const Shape& shape) const {
  return std::make_unique<CellContents>(cells_.Inside(shape), mpp_, shape);
}

RegionTotals CellContents::Totals() const { return RegionTotals::Of(shape_, cells_.All(), mpp_); }

std::vector<RegionTotals> CellContents::ByZone(const SegmentBvh& front,
                                               const MarginRule& rule) const {
  std::vector<double> edges = {mpp_.ToPixels(rule.width)};
  for (size_t i = 0; i <= rule.Bins(); ++i)
    edges.push_back(mpp_.ToPixels({static_cast<double>(i) * rule.bin.value}));
  std::ranges::sort(edges);

  std::vector<RegionTotals> zones(rule.Zones());
  const auto zone_at = [&](double pixels) { return rule.ZoneAt(mpp_.ToMicrons(pixels)); };
  const std::vector<double> areas = AreasByDistance(shape_, front, edges);
  for (size_t i = 0; i < areas.size(); ++i) {
    // Rounding leaves dust in the bins next to the tissue's end.
    constexpr double kDustMm2 = 1e-9;
    const double middle = i + 1 < edges.size() ? (edges[i] + edges[i + 1]) / 2 : edges[i] + 1;
    if (mpp_.ToMm2(areas[i]) > kDustMm2) zones[zone_at(middle)].area_mm2 += mpp_.ToMm2(areas[i]);
  }
  const Cells& cells = cells_.All();
  std::vector<size_t> zone_of(cells.size());
  tbb::parallel_for(size_t{0}, cells.size(),
                    [&](size_t i) { zone_of[i] = zone_at(front.DistanceTo(cells[i].centre)); });
  for (size_t i = 0; i < cells.size(); ++i) zones[zone_of[i]].Add(cells[i]);
  return zones;
}

}  // namespace cdscore
