#pragma once

#include "cdscore/io/options.h"
#include "cdscore/stain/deconvolution.h"

namespace cdscore {

// How `stain` tells positive pixels.
struct AreaSettings {
  // "entropy", "dab" or "unet"; none means dab on IHC and unet on H&E.
  std::optional<std::string> method;
  Mpp mpp{0.5};
  double dab_threshold = kUsualDabThreshold;
  Microns opening{1.25};
  double smallest_part_um2 = 3.125;
  double largest_hole_um2 = 35;

  // `others` are further names for --method.
  void Declare(Options& options,
               const char* method_help = "How to tell positive pixels [dab on IHC, unet on H&E]",
               std::vector<std::string> others = {});
};

}  // namespace cdscore
