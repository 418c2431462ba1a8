#include "cdscore/core/cell_table.h"

#include <algorithm>

namespace cdscore {

CellTable CellTable::Rows(std::span<const size_t> rows) const {
  const auto pick = [&](const auto& column) {
    std::remove_cvref_t<decltype(column)> picked(rows.size());
    std::ranges::transform(rows, picked.begin(), [&](size_t row) { return column[row]; });
    return picked;
  };
  CellTable table{pick(cells), classes};
  for (const auto& [name, decimals, values] : measurements)
    table.measurements.push_back({name, decimals, pick(values)});
  return table;
}

void CellTable::KeepIf(const std::function<bool(const Cell&)>& passes) {
  size_t kept = 0;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (!passes(cells[row])) continue;
    cells[kept] = cells[row];
    for (Measurement& column : measurements) column.values[kept] = column.values[row];
    ++kept;
  }
  cells.resize(kept);
  for (Measurement& column : measurements) column.values.resize(kept);
}

void CellTable::Append(const CellTable& other) {
  cells.insert(cells.end(), other.cells.begin(), other.cells.end());
  for (size_t i = 0; i < measurements.size(); ++i)
    std::ranges::copy(other.measurements.at(i).values, back_inserter(measurements[i].values));
}

void CellTable::Reserve(size_t rows) {
  cells.reserve(rows);
  for (Measurement& column : measurements) column.values.reserve(rows);
}

const Measurement* CellTable::Find(std::string_view name) const {
  const auto found = std::ranges::find(measurements, name, &Measurement::name);
  return found == measurements.end() ? nullptr : &*found;
}

}  // namespace cdscore
