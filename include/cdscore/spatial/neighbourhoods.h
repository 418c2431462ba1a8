#pragma once

#include "cdscore/spatial/census.h"

namespace cdscore {

// What the cells themselves say about where the immune cells are. `cells` lie in `area`.

struct NestSplit {
  Census nests;
  Census stroma;
};

// A nest is where tumor cells, smoothed over 15 um, exceed 1,500 per mm2 and outnumber other cells.
NestSplit SplitByNests(const Shape& area, const Cells& cells, Mpp mpp);

// From each immune cell to the nearest tumor cell, in micrometres. Empty if there is none.
std::vector<double> DistancesToTumorCells(const Cells& cells, Mpp mpp);

struct Hotspot {
  Point centre;
  Census census;
};

inline constexpr Microns kHotspotRadius{250};

// The up to three circular fields with the highest immune density that do not overlap and are at
// least half tissue.
std::vector<Hotspot> FindHotspots(const Shape& area, const CellIndex& cells, Mpp mpp);

// Where tumor cells are dense over stretches of at least 0.05 mm2, with the stroma between nests.
Shape ProposeTumorOutline(const Shape& tissue, const Cells& cells, Mpp mpp);

}  // namespace cdscore
