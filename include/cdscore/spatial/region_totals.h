#pragma once

#include <array>
#include <optional>

#include "cdscore/metrics/tally.h"

namespace cdscore {

// Of the cells that were called positive or negative.
struct StainTotals {
  int64_t called = 0;
  int64_t positive = 0;
  int64_t graded = 0;
  int64_t intensity = 0;  // summed

  Figure Percent() const {
    return Ratio(100.0 * static_cast<double>(positive), static_cast<double>(called));
  }
  Figure HScore() const {
    return Ratio(100.0 * static_cast<double>(intensity), static_cast<double>(graded));
  }
  StainTotals& operator+=(const StainTotals& other);
};

// What a part of a slide holds. A count of cells leaves the two other areas 0, and a mask the
// cells.
struct RegionTotals {
  double area_mm2 = 0;
  PerClass<int64_t> counts{};
  double positive_mm2 = 0;
  double denominator_mm2 = 0;  // positive or negative

  PerClass<StainTotals> stains{};

  static RegionTotals Of(const Shape& shape, const Cells& cells_inside, Mpp mpp);

  void Add(const Cell& cell);
  int64_t Count(CellClass type) const { return counts[Index(type)]; }
  Figure Density(CellClass type) const;
  StainTotals StainOfAll() const;
  RegionTotals& operator+=(const RegionTotals& other);
};

// The regions that every score has. Without a tumor outline there is only the tissue.
struct StandardRegions {
  RegionTotals tissue;
  std::optional<RegionTotals> tumor;
  std::optional<RegionTotals> margin;
  std::optional<RegionTotals> core;
  std::optional<RegionTotals> inner_margin;
  std::optional<RegionTotals> outer_margin;
  // The two parts of the tumor, where the epithelium was mapped.
  std::optional<RegionTotals> intraepithelial;
  std::optional<RegionTotals> stromal;

  StandardRegions& operator+=(const StandardRegions& other);
};

// All but the tissue, in the order of regions.csv.
inline constexpr std::array<std::pair<const char*, std::optional<RegionTotals> StandardRegions::*>,
                            7>
    kTumorRegions = {{{"tumor", &StandardRegions::tumor},
                      {"margin", &StandardRegions::margin},
                      {"core", &StandardRegions::core},
                      {"inner_margin", &StandardRegions::inner_margin},
                      {"outer_margin", &StandardRegions::outer_margin},
                      {"intraepithelial", &StandardRegions::intraepithelial},
                      {"stromal", &StandardRegions::stromal}}};

}  // namespace cdscore
