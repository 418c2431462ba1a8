#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/core/class_set.h"

namespace cdscore {

// One further number for each cell, which files show as a column of its name.
struct Measurement {
  std::string name;
  int decimals = 3;
  std::vector<float> values;  // NaN where it is undefined
};

// A slide's cells: the fixed columns, the names of their classes, and any measurements.
struct CellTable {
  Cells cells;
  ClassSet classes;
  std::vector<Measurement> measurements;

  // The table of these rows, in that order.
  CellTable Rows(std::span<const size_t> rows) const;
  // Keeps the rows whose cell passes.
  void KeepIf(const std::function<bool(const Cell&)>& passes);
  // `other` has the same measurements.
  void Append(const CellTable& other);
  void Reserve(size_t rows);
};

}  // namespace cdscore
