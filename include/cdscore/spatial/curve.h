#pragma once

#include "cdscore/core/error.h"
#include "cdscore/core/measure.h"
#include "cdscore/io/table.h"
#include "cdscore/metrics/tally.h"

namespace cdscore {

// Immune cells, or positive area, by distance from the tumor's front, which is negative inside the
// tumor.
struct Curve {
  struct Bin {
    Microns distance;  // of its centre
    double area_mm2 = 0;
    double amount = 0;  // times the measure's scale

    // Missing, not zero, where there is no tissue.
    Figure Density() const { return Ratio(amount, area_mm2); }
  };
  std::vector<Bin> bins;
  const Measure* measure = &kCellDensity;

  static Curve Read(const fs::path& path);
  Table ToTable() const;

  // Each bin pooled with those within `reach`. A bin with no tissue stays missing.
  Curve Smoothed(Microns reach) const;
};

struct CurvePeak {
  Microns distance;
  double density = 0;
  double area_under =
      0;  // in densities times mm: under the curve, where it stays above half the peak
};

// On the curve smoothed over 50 um, leaving out bins with under a tenth of the usual tissue.
std::optional<CurvePeak> FindPeak(const Curve& curve);

}  // namespace cdscore
