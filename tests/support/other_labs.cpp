#include "support/other_labs.h"

#include "cdscore/slide/white_balance.h"
#include "cdscore/stain/optical_density.h"

namespace cdscore {

cv::Mat OnGlassOf(const cv::Mat& rgb, cv::Vec3b glass) {
  cv::Mat tinted;
  cv::transform(rgb, tinted, cv::Matx33d::diag(cv::Vec3d(glass) / kStandardGlass[0]));
  return tinted;
}

cv::Mat WithChromogen(const cv::Mat& rgb, cv::Vec3f chromogen) {
  cv::Mat density = ToOpticalDensity(rgb, kStandardGlass);
  cv::Mat dab;
  cv::transform(density, dab, MixingMatrix(kHaematoxylin, kDab).inv().row(1));
  cv::Mat change;
  cv::transform(cv::max(dab, 0), change, cv::Matx31f(chromogen - kDab));
  cv::Mat restained;
  ToTransmission(density + change).convertTo(restained, CV_8U, kStandardGlass[0] + 1, -1);
  return restained;
}

cv::Mat WithBorder(const cv::Mat& rgb, int width, const cv::Scalar& colour) {
  cv::Mat bordered;
  cv::copyMakeBorder(rgb, bordered, width, width, width, width, cv::BORDER_CONSTANT, colour);
  return bordered;
}

}  // namespace cdscore
