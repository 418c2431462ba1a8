#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/cell_table.h"
#include "cdscore/core/marker.h"
#include "cdscore/io/options.h"

namespace cdscore {

// How a cell's stain is called and graded.
struct PositivityRule {
  // The optical densities of 1+ and, if given, of 2+ and 3+. With none, the network calls each
  // cell.
  std::vector<double> thresholds;
  std::optional<std::string> compartment;  // "nucleus" or "rim"; by default the marker's

  void Declare(Options& options);

  // The column of densities that it goes by.
  const char* ColumnFor(const Marker& marker) const;
  // All three; the last two are QuPath's unless they are given.
  std::array<double, 3> Steps() const;
  // Sets each cell's intensity and, under a threshold, its call and the class that follows from
  // that. Throws if the table has no densities to apply a threshold to.
  void Apply(CellTable& table, const Marker& marker) const;
};

}  // namespace cdscore
