#pragma once

#include "cdscore/core/cell_table.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

// Cells whose densities are evenly spaced from the palest to the darkest. Empty without densities.
Gallery MakeGallery(const Slide& slide, Mpp mpp, const CellTable& table, const Marker& marker);

}  // namespace cdscore
