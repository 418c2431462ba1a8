#pragma once

#include "cdscore/slide/overview.h"

namespace cdscore {

// The colour of the glass that the tissue lies on, of any tint or brightness. Borders, unscanned
// areas and pen are as flat as glass, but do not run along the tissue, or are darker than it. A
// region without glass gives the colour of its gaps.
cv::Vec3b FindGlass(const Slide& slide, const Overview& overview);

}  // namespace cdscore
