#pragma once

#include <span>

#include "cdscore/spatial/curve.h"

namespace cdscore {

inline constexpr Microns kSeriesStep{10};
inline constexpr Microns kSeriesReach{2000};

// A curve's densities in steps of 10 um over +-2 mm, z-scored. Gaps are interpolated, and the ends
// are padded by reflection. Empty if fewer than two bins have tissue; zeros if it is flat.
std::vector<double> ToSeries(const Curve& curve);

// Dynamic time warping within a band of `band` steps: the root of the least sum of squared
// differences. The series are equally long.
double WarpedDistance(std::span<const double> a, std::span<const double> b, int band);

}  // namespace cdscore
