#pragma once

#include "cdscore/nn/runtime.h"

namespace cdscore {

// RetinaNet's boxes with a score of at least `lowest_score`, before suppression, in the
// pixels that it saw. Each takes its anchor's likeliest class.
Cells DecodeAnchorBoxes(const std::vector<HeadMaps>& outputs, float lowest_score);

}  // namespace cdscore
