#pragma once

#include <mutex>

#include "cdscore/slide/tiler.h"

namespace cdscore {

// Finds tissue that is out of focus, from the tiles that the detector reads anyway.
//
// It compares detail at 1 um with detail at 3 um. Blur takes the first away sooner than the second,
// whereas pale or dark staining scales both alike.
class BlurDetector {
 public:
  BlurDetector(const Box& extent, Mpp slide_mpp);

  // Safe from any thread; the result does not depend on the order.
  void Measure(const SlideView& view, const Tile& tile, const cv::Mat& window);

  // Blurred patches of at least 0.02 mm2, as a mask on `raster`.
  cv::Mat Blurred(const Raster& raster) const;

 private:
  Mpp mpp_;
  Raster blocks_;
  // For each block the sums of fine detail, coarse detail and samples. They are
  // whole numbers, so that adding them is exact.
  cv::Mat_<cv::Vec3d> sums_;
  std::mutex mutex_;
};

}  // namespace cdscore
