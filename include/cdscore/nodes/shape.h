#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/geometry.h"

namespace cdscore {

// The measures of a set of pixels, in pixels, as scikit-image's regionprops defines them.
struct ShapeMeasures {
  double area = 0;
  double perimeter = 0;
  Point centroid;          // with whole numbers on pixel corners
  double orientation = 0;  // of the major axis against the columns, from -pi/2 to pi/2
  double major_axis = 0;
  double minor_axis = 0;
  double extent = 0;    // the share of its bounding box
  double solidity = 0;  // the share of its convex hull
  Ring hull;

  // `mask` has a pixel that is set.
  static ShapeMeasures Of(const cv::Mat& mask);
};

}  // namespace cdscore
