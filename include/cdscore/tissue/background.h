#pragma once

#include "cdscore/slide/overview.h"

namespace cdscore {

// What takes away a wash of DAB that lies over nearly all of the tissue. Empty if there is none.
// The overview is balanced, and its marker looks like DAB.
Recolouring WithoutBackground(const Overview& overview, const Mask& tissue);

}  // namespace cdscore
