#include "cdscore/analysis/area_settings.h"

namespace cdscore {

void AreaSettings::Declare(Options& options) {
  options.Add("mask_mpp", mpp, "entropy and dab: the um/px to work at, if the scan is as fine");
  options.Add("dab_threshold", dab_threshold, "dab: the least DAB, on the scale of scikit-image")
      .Within(0, 1);
  options.Add("opening_um", opening, "entropy: the diameter of the disc that opens the mask")
      .Within(0, 5);
  options.Add("min_part_um2", smallest_part_um2, "entropy: smaller parts are dropped")
      .Within(0, 50);
  options.Add("max_hole_um2", largest_hole_um2, "entropy: smaller holes are filled").Within(0, 50);
}

}  // namespace cdscore
