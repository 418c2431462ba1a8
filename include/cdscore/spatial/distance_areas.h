#pragma once

#include <span>

#include "cdscore/spatial/segment_bvh.h"

namespace cdscore {

// Splits a shape's area by distance from a front that does not cross it. `edges` ascend from 0;
// entry i is the area from edges[i] to edges[i + 1], and the last entry all beyond.
std::vector<double> AreasByDistance(const Shape& shape, const SegmentBvh& front,
                                    std::span<const double> edges);

}  // namespace cdscore
