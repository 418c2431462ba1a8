#pragma once

namespace cdscore {

// What a method measures in a region: an amount, over an area. The names are those of its files.
struct Measure {
  const char* amount;
  const char* area;
  const char* ratio;
  const char* short_ratio;
  const char* label;
  const char* unit;
  double scale;  // of the ratio
};

inline constexpr Measure kCellDensity{
    "immune", "area_mm2", "immune_per_mm2", "per_mm2", "Immune cells per mm²", " per mm²", 1};
inline constexpr Measure kPositiveArea{"positive_area_mm2",
                                       "denominator_area_mm2",
                                       "positive_area_percent",
                                       "percent",
                                       "Positive area (%)",
                                       "%",
                                       100};

}  // namespace cdscore
