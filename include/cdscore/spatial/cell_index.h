#pragma once

#include "cdscore/core/cell.h"

namespace cdscore {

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
