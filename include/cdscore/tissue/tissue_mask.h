#pragma once

#include "cdscore/slide/overview.h"

namespace cdscore {

inline constexpr double kLargestLumenMm2 = 0.008;

// Tissue is whatever has colour, fine structure or darkness against the glass, so the palest
// counterstain counts. Fat, cracks under 30 um and lumens under 0.008 mm2 belong to it; specks
// under 0.004 mm2 do not, nor do featureless stretches such as a border or a pen's stroke.
// The overview is balanced. Artefacts are included.
Mask FindTissue(const Overview& overview);

}  // namespace cdscore
