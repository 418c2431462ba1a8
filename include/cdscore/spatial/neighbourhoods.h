#pragma once

#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/core/units.h"
#include "cdscore/spatial/cell_index.h"
#include "cdscore/spatial/region_totals.h"

namespace cdscore {

// What the cells themselves say about where the immune cells are. `cells` lie in `area`.

struct NestSplit {
  RegionTotals nests;
  RegionTotals stroma;
};

// A nest is where tumor cells, smoothed over 15 um, exceed 1,500 per mm2 and outnumber other cells.
NestSplit SplitByNests(const Shape& area, const Cells& cells, Mpp mpp);

// From each cell of a class to the nearest tumor cell, in micrometres. Empty if there is none.
std::vector<double> DistancesToTumorCells(const Cells& cells, CellClass from, Mpp mpp);

struct Hotspot {
  Point centre;
  RegionTotals totals;
};

inline constexpr Microns kHotspotRadius{250};

// The up to three circular fields with the highest density of a class that do not overlap and are
// at least half tissue.
std::vector<Hotspot> FindHotspots(const Shape& area, const CellIndex& cells, CellClass type,
                                  Mpp mpp);

// Where tumor cells are dense over stretches of at least 0.05 mm2, with the stroma between nests.
Shape ProposeTumorOutline(const Shape& tissue, const Cells& cells, Mpp mpp);

}  // namespace cdscore
