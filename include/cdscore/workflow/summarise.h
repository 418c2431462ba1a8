#pragma once

#include "cdscore/spatial/detection.h"
#include "cdscore/workflow/cell_finder.h"

namespace cdscore {

// Turns findings into outlines, figures, warnings and pictures. `skipped` is the tissue that was
// not asked for.
Detection Summarise(const Slide& slide, const Survey& survey, const PieceMap& pieces,
                    Findings findings, Regions skipped);

}  // namespace cdscore
