#pragma once

#include <array>
#include <opencv2/core.hpp>

#include "cdscore/core/units.h"

namespace cdscore {

// Ruifrok and Johnston's DAB channel, on the scale of scikit-image's rgb2hed.
class DabChannel {
 public:
  DabChannel();

  // Negative where scikit-image gives 0.
  float Of(cv::Vec3b pixel) const {
    return by_colour_[0][pixel[0]] + by_colour_[1][pixel[1]] + by_colour_[2][pixel[2]];
  }
  // A mask of 0 and 255.
  cv::Mat Above(const cv::Mat& rgb, float threshold) const;

 private:
  std::array<std::array<float, 256>, 3> by_colour_{};
};

// The margin study's.
inline constexpr double kUsualDabThreshold = 0.095;

// As PixelLabels: positive where DAB is above the threshold, and near something brown.
cv::Mat DabLabels(const cv::Mat& rgb, const DabChannel& dab, double threshold, Mpp mpp);

}  // namespace cdscore
