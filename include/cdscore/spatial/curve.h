#pragma once

#include <optional>
#include <vector>

#include "cdscore/metrics/tally.h"

namespace cdscore {

// Cells of the scored class, or positive area, by distance from the tumor's front, which is
// negative inside the tumor.
struct Curve {
  struct Bin {
    Microns distance;  // of its centre
    double area_mm2 = 0;
    double amount = 0;  // cells, or 100 times the positive area

    // Missing, not zero, where there is no tissue.
    Figure Density() const { return Ratio(amount, area_mm2); }
  };
  std::vector<Bin> bins;

  // Each bin pooled with those within `reach`. A bin with no tissue stays missing.
  Curve Smoothed(Microns reach) const;
  // With those bins missing whose surroundings hold far less tissue than is usual for this curve.
  Curve WithoutSparseBins() const;
};

struct CurvePeak {
  Microns distance;
  double density = 0;
  // In densities times mm: under the curve, where it stays above half the peak.
  double area_under = 0;
};

// On the curve smoothed over 50 um, without its sparse bins.
std::optional<CurvePeak> FindPeak(const Curve& curve);

}  // namespace cdscore
