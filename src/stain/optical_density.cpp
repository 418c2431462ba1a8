#include "cdscore/stain/optical_density.h"

#include <array>

#include <cmath>

namespace cdscore {

cv::Vec3f DensityOf(cv::Vec3b pixel, cv::Vec3b glass) {
  static const std::array<float, 256> kLog = [] {
    std::array<float, 256> table{};
    for (int i = 0; i < 256; ++i) table[i] = static_cast<float>(std::log(i + 1));
    return table;
  }();
  return {kLog[glass[0]] - kLog[pixel[0]], kLog[glass[1]] - kLog[pixel[1]],
          kLog[glass[2]] - kLog[pixel[2]]};
}

cv::Mat ToOpticalDensity(const cv::Mat& rgb) {
  static const cv::Mat kTable = [] {
    cv::Mat table(1, 256, CV_32F);
    for (int i = 0; i < 256; ++i)
      table.at<float>(i) = static_cast<float>(-std::log((i + 1) / 256.0));
    return table;
  }();
  cv::Mat density;
  cv::LUT(rgb, kTable, density);
  return density;
}

cv::Mat ToOpticalDensity(const cv::Mat& rgb, cv::Vec3b glass) {
  return ToOpticalDensity(rgb) - cv::Scalar(DensityOf(glass, cv::Vec3b::all(255)));
}

cv::Mat ToTransmission(const cv::Mat& density) {
  cv::Mat transmission;
  cv::exp(-density, transmission);
  return transmission;
}

cv::Matx33f MixingMatrix(cv::Vec3f first, cv::Vec3f second) {
  const cv::Vec3f rest = cv::normalize(first.cross(second));
  return {first[0], second[0], rest[0], first[1], second[1], rest[1], first[2], second[2], rest[2]};
}

float DabIn(cv::Vec3f density) {
  static const cv::Matx33f kUnmixing = MixingMatrix(kHaematoxylin, kDab).inv();
  return (kUnmixing * density)[1];
}

cv::Matx33d PrincipalAxes(const std::vector<cv::Vec3f>& colours) {
  cv::Mat covariance;
  cv::Mat mean;
  cv::calcCovarMatrix(cv::Mat(colours).reshape(1), covariance, mean,
                      cv::COVAR_NORMAL | cv::COVAR_ROWS, CV_64F);
  cv::Mat variances;
  cv::Mat axes;
  cv::eigen(covariance, variances, axes);
  return axes;
}

}  // namespace cdscore
