#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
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

inline constexpr const char* kInEpitheliumColumn = "in_epithelium";
inline constexpr const char* kPositiveColumn = "positive";
inline constexpr const char* kNucleusDensityColumn = "od_nucleus";
inline constexpr const char* kRimDensityColumn = "od_rim";

// A slide's cells: the fixed columns, the names of their classes, and any measurements.
struct CellTable {
  Cells cells;
  ClassSet classes;
  std::vector<Measurement> measurements;

  // Null if it has no such column.
  const Measurement* Find(std::string_view name) const;

  // The table of these rows, in that order.
  CellTable Rows(std::span<const size_t> rows) const;
  // Keeps the rows whose cell passes.
  void KeepIf(const std::function<bool(const Cell&)>& passes);
  // `other` has the same measurements.
  void Append(const CellTable& other);
  void Reserve(size_t rows);
};

}  // namespace cdscore
