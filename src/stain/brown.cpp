#include "cdscore/stain/brown.h"

#include <opencv2/imgproc.hpp>

namespace cdscore {

cv::Mat BesideBrown(const cv::Mat& stained, const cv::Mat& rgb, Mpp mpp) {
  constexpr Microns kReach{4};
  if (!cv::hasNonZero(stained)) return stained;
  cv::Mat brown(rgb.size(), CV_8U);
  for (int y = 0; y < rgb.rows; ++y) {
    const auto* row = rgb.ptr<cv::Vec3b>(y);
    std::transform(row, row + rgb.cols, stained.ptr(y), brown.ptr(y),
                   [](const cv::Vec3b& pixel, uint8_t is_stained) {
                     return is_stained != 0 && IsBrown(pixel) ? 255 : 0;
                   });
  }
  const int side = 2 * cvRound(mpp.ToPixels(kReach)) + 1;
  cv::dilate(brown, brown, cv::Mat::ones(side, side, CV_8U));
  return stained & brown;
}

}  // namespace cdscore
