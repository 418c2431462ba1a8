#pragma once

#include <vector>

#include "cdscore/cohort/manifest.h"
#include "cdscore/result/slide_status.h"

namespace cdscore {

// Flags the finished slides that contradict the manifest or each other, as after a mix-up.
void FlagMixUps(const Manifest& manifest, std::vector<SlideState>& states);

}  // namespace cdscore
