#pragma once

#include "cdscore/core/units.h"
#include "cdscore/spatial/roles.h"
#include "cdscore/spatial/segment_bvh.h"

namespace cdscore {

// The parts of the tumor's outline at which one piece of tissue goes on as host tissue at least
// `host_depth` deep. Glass, a cut edge, a sliver along one, and an excluded area make no front. A
// crack or a small lumen does not break one.
std::vector<Segment> FindFront(const Shape& piece, const Outlines& outlines, Microns host_depth,
                               Mpp mpp);

}  // namespace cdscore
