#pragma once

#include "cdscore/core/stain.h"
#include "cdscore/report/page.h"
#include "cdscore/spatial/scores.h"

namespace cdscore {

// `scores` may be null.
Page SlideReport(const Detection& detection, const Scores* scores);

// A paragraph to paste into a paper. `settings` is null if nothing was scored.
std::string MethodsParagraph(const Detection& detection, const ScoreSettings* settings);

}  // namespace cdscore
