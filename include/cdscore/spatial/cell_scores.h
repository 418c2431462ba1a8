#pragma once

#include "cdscore/core/cell_table.h"
#include "cdscore/spatial/score_settings.h"
#include "cdscore/spatial/scores.h"
#include "cdscore/spatial/tissue_outlines.h"

namespace cdscore {

// Throws if the outlines miss the tissue, or reach into tissue that was not analysed.
Scores ScoreCells(const CellTable& table, const TissueOutlines& tissue, const OutlineFile& outlines,
                  const ScoreSettings& settings);

// The tissue of another tool's cells: all that the outlines cover.
TissueOutlines TissueOfOutlines(const Cells& cells, const OutlineFile& outlines, Mpp mpp);

}  // namespace cdscore
