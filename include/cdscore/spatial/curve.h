#pragma once

#include "cdscore/core/error.h"
#include "cdscore/io/table.h"
#include "cdscore/spatial/census.h"

namespace cdscore {

// Immune cells by distance from the tumor's front, which is negative inside the tumor.
struct Curve {
  struct Bin {
    Microns distance;  // of its centre
    double area_mm2 = 0;
    double immune = 0;

    // Missing, not zero, where there is no tissue.
    Figure Density() const { return Ratio(immune, area_mm2); }
  };
  std::vector<Bin> bins;

  // From bins that lie evenly on both sides of the front.
  static Curve FromCensuses(const std::vector<Census>& censuses, Microns width);
  static Curve Read(const fs::path& path);
  Table ToTable() const;

  // Each bin pooled with those within `reach`. A bin with no tissue stays missing.
  Curve Smoothed(Microns reach) const;
};

struct CurvePeak {
  Microns distance;
  double density = 0;       // per mm2
  double cells_per_mm = 0;  // the area under the curve, where it stays above half the peak
};

// On the curve smoothed over 50 um, leaving out bins with under a tenth of the usual tissue.
std::optional<CurvePeak> FindPeak(const Curve& curve);

}  // namespace cdscore
