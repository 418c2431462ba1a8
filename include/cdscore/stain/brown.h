#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/units.h"

namespace cdscore {

// What "brown" means throughout, on a balanced image. The darkest DAB is black and fails this, but
// it has a brown edge.
inline bool IsBrown(cv::Vec3b pixel) {
  constexpr int kMinRedOverBlue = 20;
  return pixel[0] - pixel[2] >= kMinRedOverBlue;
}

// The pixels of the mask `stained` that lie within a nucleus's radius of a brown one. Black ink and
// pigment score high on the DAB channel too, and this leaves them out.
cv::Mat BesideBrown(const cv::Mat& stained, const cv::Mat& rgb, Mpp mpp);

}  // namespace cdscore
