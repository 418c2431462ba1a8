#pragma once

#include "cdscore/io/options.h"
#include "cdscore/stain/deconvolution.h"

namespace cdscore {

// How `stain` tells positive pixels.
struct AreaSettings {
  Mpp mpp{0.5};
  double dab_threshold = kUsualDabThreshold;
  Microns opening{1.25};
  double smallest_part_um2 = 3.125;
  double largest_hole_um2 = 35;

  void Declare(Options& options);
};

}  // namespace cdscore
