#pragma once

#include "cdscore/image/mask.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/nodes/scorer.h"
#include "cdscore/slide/overview.h"

namespace cdscore {

// Outlines are convex, then clipped to the tissue and to each other. `standard` is Standardised().
NodeDetections FindNodes(const Overview& standard, Mpp slide_mpp, const Mask& tissue,
                         const Runtime& unet, const NodeScorer& scorer);

}  // namespace cdscore
