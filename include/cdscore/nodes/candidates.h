#pragma once

#include <array>
#include <vector>

#include "cdscore/core/geometry.h"
#include "cdscore/core/units.h"

namespace cdscore {

inline constexpr std::array kFeatureNames = {"geometric_mean",
                                             "harmonic_mean",
                                             "deviation",
                                             "entropy",
                                             "skewness",
                                             "kurtosis",
                                             "pixel_count",
                                             "candidates",
                                             "roundness",
                                             "roundness_disproportion",
                                             "area_mm2",
                                             "perimeter_mm",
                                             "centroid_x",
                                             "centroid_y",
                                             "orientation",
                                             "major_axis_mm",
                                             "minor_axis_mm",
                                             "diameter_mm",
                                             "extent",
                                             "solidity",
                                             "eccentricity",
                                             "elongation",
                                             "perimeter_over_area"};
using Features = std::array<double, kFeatureNames.size()>;

// A connected part of the map that may be a node.
struct Candidate {
  cv::Rect bounds;
  cv::Mat mask;  // within them
  Ring hull;     // in the map's pixels
  Features features{};
};

// The parts above 0.5 that cover at least `min_mm2`. `mpp` is the map's.
std::vector<Candidate> FindCandidates(const cv::Mat& probabilities, Mpp mpp, double min_mm2);

}  // namespace cdscore
