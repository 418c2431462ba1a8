#pragma once

#include <memory>
#include <vector>

#include "cdscore/spatial/cell_index.h"
#include "cdscore/spatial/region_scores.h"

namespace cdscore {

// Cells, over the exact area of their shape.
class CellContents : public RegionContents {
 public:
  // Without a shape it stands for the whole slide, and has no area.
  CellContents(CellIndex cells, Mpp mpp, Shape shape = {})
      : cells_(std::move(cells)), mpp_(mpp), shape_(std::move(shape)) {}

  const CellIndex& Indexed() const { return cells_; }

  std::unique_ptr<RegionContents> Within(const Shape& shape) const override;
  RegionTotals Totals() const override;
  std::vector<RegionTotals> ByZone(const SegmentBvh& front, const MarginRule& rule) const override;

 private:
  CellIndex cells_;
  Mpp mpp_;
  Shape shape_;
};

}  // namespace cdscore
