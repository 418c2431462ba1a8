#include "cdscore/stain/pixel_sample.h"

#include <algorithm>

namespace cdscore {

std::vector<cv::Vec3b> SamplePixels(const cv::Mat& rgb, const cv::Mat& mask, double enough) {
  const int stride = std::max(cvFloor(std::sqrt(cv::countNonZero(mask) / enough)), 1);
  std::vector<cv::Vec3b> pixels;
  for (int y = 0; y < rgb.rows; y += stride) {
    for (int x = 0; x < rgb.cols; x += stride) {
      if (mask.at<uint8_t>(y, x) != 0) pixels.push_back(rgb.at<cv::Vec3b>(y, x));
    }
  }
  return pixels;
}

}  // namespace cdscore
