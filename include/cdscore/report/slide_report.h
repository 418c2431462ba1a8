#pragma once

#include "cdscore/core/stain.h"
#include "cdscore/report/page.h"
#include "cdscore/spatial/scores.h"

namespace cdscore {

// `scores` may be null.
Page SlideReport(const Detection& detection, const Scores* scores);

// A paragraph to paste into a paper. `settings` is null if nothing was scored.
std::string MethodsParagraph(const Detection& detection, const ScoreSettings* settings);

// The curve and its smoothed course, over the distances at which there is tissue.
Plot CurvePlot(const Curve& curve);

}  // namespace cdscore
