#pragma once

#include <optional>

#include "cdscore/metrics/tally.h"

namespace cdscore {

// What a part of a slide holds. A count of cells leaves the last two 0, and a mask the cells.
struct RegionTotals {
  double area_mm2 = 0;
  PerClass<int64_t> counts{};
  double positive_mm2 = 0;
  double denominator_mm2 = 0;  // positive or negative

  static RegionTotals Of(const Shape& shape, const Cells& cells_inside, Mpp mpp);

  void Add(const Cell& cell);
  int64_t Count(CellClass type) const { return counts[Index(type)]; }
  Figure Density(CellClass type) const;
  RegionTotals& operator+=(const RegionTotals& other);
};

// The regions that every score has. Without a tumor outline there is only the tissue.
struct StandardRegions {
  RegionTotals tissue;
  std::optional<RegionTotals> tumor;
  std::optional<RegionTotals> margin;
  std::optional<RegionTotals> core;

  StandardRegions& operator+=(const StandardRegions& other);
};

}  // namespace cdscore
