#include "cdscore/dataset/texture.h"

#include <array>
#include <opencv2/imgproc.hpp>

namespace cdscore {
namespace {

constexpr int kSheetSide = kLargestTexture + 256;

cv::Mat MakeSheet(double sigma) {
  Random random{static_cast<int64_t>(sigma * 10)};
  cv::Mat_<float> sheet(kSheetSide, kSheetSide);
  for (float& value : sheet) value = static_cast<float>(random.Normal());
  if (sigma > 0) cv::GaussianBlur(sheet, sheet, {}, sigma);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(sheet, mean, deviation);
  return (sheet - mean[0]) / deviation[0];
}

}  // namespace

cv::Mat Texture(Grain grain, cv::Size size, Random& random) {
  static const std::array kSheets = {MakeSheet(0), MakeSheet(1), MakeSheet(2.5), MakeSheet(14)};
  const cv::Point corner{random.Below(kSheetSide - size.width),
                         random.Below(kSheetSide - size.height)};
  return kSheets.at(static_cast<size_t>(grain))({corner, size});
}

}  // namespace cdscore
