#pragma once

#include "cdscore/core/cell.h"
#include "cdscore/core/units.h"
#include "cdscore/metrics/tally.h"

namespace cdscore {

// The cells of an area.
struct Census {
  double area_mm2 = 0;
  PerClass<int64_t> counts{};

  static Census Of(const Shape& shape, const Cells& cells_inside, Mpp mpp);
  void Count(const Cell& cell);
  int64_t Immune() const { return counts[Index(CellClass::kImmune)]; }
  Figure Density(CellClass type = CellClass::kImmune) const;
  Census& operator+=(const Census& other);
};

// Cells sorted by y, so that those of a small shape are found without looking at the rest.
class CellIndex {
 public:
  explicit CellIndex(Cells cells);
  const Cells& All() const { return cells_; }
  // Still sorted.
  CellIndex Inside(const Shape& shape) const;

 private:
  CellIndex() = default;
  Cells cells_;
};

}  // namespace cdscore
