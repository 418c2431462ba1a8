#include "cdscore/stain/deconvolution.h"

#include <algorithm>
#include <cmath>

#include "cdscore/stain/brown.h"
#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/pixel_labels.h"

namespace cdscore {

DabChannel::DabChannel() {
  constexpr double kDarkest = 1e-6;
  const cv::Matx33d unmixing = cv::Matx33d(kHaematoxylin[0], kEosin[0], kDab[0], kHaematoxylin[1],
                                           kEosin[1], kDab[1], kHaematoxylin[2], kEosin[2], kDab[2])
                                   .inv();
  for (int colour = 0; colour < 3; ++colour) {
    for (int value = 0; value < 256; ++value) {
      by_colour_[colour][value] = static_cast<float>(
          unmixing(2, colour) * std::log(std::max(value / 255.0, kDarkest)) / std::log(kDarkest));
    }
  }
}

cv::Mat DabChannel::Above(const cv::Mat& rgb, float threshold) const {
  cv::Mat mask(rgb.size(), CV_8U);
  for (int y = 0; y < rgb.rows; ++y) {
    const auto* row = rgb.ptr<cv::Vec3b>(y);
    std::transform(row, row + rgb.cols, mask.ptr(y),
                   [&](const cv::Vec3b& pixel) { return Of(pixel) > threshold ? 255 : 0; });
  }
  return mask;
}

cv::Mat DabLabels(const cv::Mat& rgb, const DabChannel& dab, double threshold, Mpp mpp) {
  return BesideBrown(dab.Above(rgb, static_cast<float>(threshold)), rgb, mpp) | kNegativePixel;
}

}  // namespace cdscore
