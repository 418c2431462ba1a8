#pragma once

#include "cdscore/image/mask.h"
#include "cdscore/slide/slide.h"

namespace cdscore {

// The diameter of a tissue's larger nuclei, by thresholds and with no network: the upper quartile,
// by area, of its dark round objects. Nothing if there are too few to tell.
std::optional<Microns> MeasureNucleusSize(const Slide& slide, Mpp mpp, const Mask& tissue);

}  // namespace cdscore
