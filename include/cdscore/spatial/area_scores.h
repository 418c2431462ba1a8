#pragma once

#include "cdscore/spatial/area_tally.h"
#include "cdscore/spatial/scores.h"
#include "cdscore/spatial/tissue_outlines.h"

namespace cdscore {

// What ScoreCells() is to cells. Its curve is the positive share of all tissue, in percent. A
// raster pixel counts where its centre lies.
Scores ScoreArea(const AreaTally& tally, const TissueOutlines& tissue, const OutlineFile& outlines,
                 const ScoreSettings& settings);

}  // namespace cdscore
