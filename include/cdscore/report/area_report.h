#pragma once

#include "cdscore/report/page.h"
#include "cdscore/spatial/area_scores.h"

namespace cdscore {

// The page of a `stain` result. The summary holds the scores' record.
Page AreaReport(const Detection& detection, const Scores& scores, const AreaTally& tally);

}  // namespace cdscore
