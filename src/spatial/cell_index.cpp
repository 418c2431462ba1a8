#include "cdscore/spatial/cell_index.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "cdscore/annotation/polygons.h"
#include "cdscore/core/interrupt.h"

namespace cdscore {

CellIndex::CellIndex(Cells cells) : cells_(std::move(cells)) {
  tbb::parallel_sort(cells_, [](const Cell& a, const Cell& b) {
    return std::tie(a.centre.y, a.centre.x, a.type) < std::tie(b.centre.y, b.centre.x, b.type);
  });
}

CellIndex CellIndex::Inside(const Shape& shape) const {
  CellIndex inside;
  if (shape.empty()) return inside;
  const Box box = Bounds(shape).Grown(1);
  const auto y = [](const Cell& cell) { return cell.centre.y; };
  const std::span<const Cell> band(std::ranges::lower_bound(cells_, box.min.y, {}, y),
                                   std::ranges::upper_bound(cells_, box.max.y, {}, y));
  std::vector<uint8_t> is_inside(band.size());
  tbb::enumerable_thread_specific<ShapeIndex> indexes(std::cref(shape));
  tbb::parallel_for(tbb::blocked_range<size_t>(0, band.size(), 20'000), [&](const auto& range) {
    ThrowIfInterrupted();
    const ShapeIndex& index = indexes.local();
    for (size_t i = range.begin(); i < range.end(); ++i) {
      is_inside[i] = box.Contains(band[i].centre) && index.Contains(band[i].centre) ? 1 : 0;
    }
  });
  inside.cells_.reserve(std::ranges::count(is_inside, 1));
  for (size_t i = 0; i < band.size(); ++i) {
    if (is_inside[i] != 0) inside.cells_.push_back(band[i]);
  }
  return inside;
}

}  // namespace cdscore
