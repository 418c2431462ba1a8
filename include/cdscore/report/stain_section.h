#pragma once

#include "cdscore/report/page.h"
#include "cdscore/result/slide_result.h"
#include "cdscore/spatial/scores.h"

namespace cdscore {

// The percent positive, the histogram of optical densities and the gallery. `scores` may be null.
void AddStainSection(Page& page, const SlideResult& result, const Scores* scores);

}  // namespace cdscore
