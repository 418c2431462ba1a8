#include "cdscore/spatial/density_map.h"

#include <opencv2/imgproc.hpp>

namespace cdscore {

cv::Mat CountsOn(const Raster& raster, const Cells& cells, CellClass type) {
  cv::Mat_<float> counts(raster.size, 0.F);
  for (const Cell& cell : cells) {
    if (cell.type == type && raster.extent.Contains(cell.centre))
      ++counts(raster.PixelAt(cell.centre));
  }
  return counts;
}

cv::Mat CoverOn(const Raster& raster, const Shape& shape) {
  constexpr int kFiner = 4;
  cv::Mat cover;
  cv::resize(
      Mask::Of(shape, {raster.origin, raster.step / kFiner, raster.size * kFiner, raster.extent})
          .pixels,
      cover, raster.size, 0, 0, cv::INTER_AREA);
  cover.convertTo(cover, CV_32F, 1.0 / 255);
  return cover;
}

cv::Mat LocalDensity(const cv::Mat& counts, const cv::Mat& cover, Mpp raster_mpp, Microns sigma) {
  const auto smoothed = [&](const cv::Mat& values) {
    cv::Mat result;
    cv::GaussianBlur(values, result, {}, raster_mpp.ToPixels(sigma), 0, cv::BORDER_CONSTANT);
    return result;
  };
  cv::Mat density = smoothed(counts) / (smoothed(cover) * raster_mpp.ToMm2(1));
  density.setTo(0, cover == 0);
  return density;
}

}  // namespace cdscore
