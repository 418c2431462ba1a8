#pragma once

#include <optional>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/core/units.h"
#include "cdscore/spatial/cell_index.h"
#include "cdscore/spatial/region_totals.h"

namespace cdscore {

// What the cells themselves say about where the immune cells are. `cells` lie in `area`.

// The epithelium within `area`, and the rest of it. The cells say which they lie in.
std::pair<RegionTotals, RegionTotals> SplitByEpithelium(const Shape& area, const Shape& epithelium,
                                                        const Cells& cells, Mpp mpp);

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

// Stretches of at least 0.05 mm2 that are rich in epithelium, with the stroma between the nests.
// Without a map, dense tumor cells stand for epithelium.
Shape ProposeTumorOutline(const Shape& tissue, const std::optional<Shape>& epithelium,
                          const Cells& cells, Mpp mpp);

}  // namespace cdscore
