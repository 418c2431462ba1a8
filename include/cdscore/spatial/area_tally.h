#pragma once

#include <mutex>

#include "cdscore/image/mask.h"

namespace cdscore {

// Counts a mask's pixels on a coarser raster, so that the mask itself need not be kept.
class AreaTally {
 public:
  // A raster pixel is at most 255 of the mask's across. `downsample` is the mask's.
  AreaTally(const Raster& raster, double downsample);

  // Safe from any thread.
  void Add(cv::Rect pixels, const cv::Mat& labels);

  const Raster& GetRaster() const { return raster_; }
  double Downsample() const { return downsample_; }
  // The three of LabelCounts for each raster pixel.
  const cv::Mat_<cv::Vec3w>& Counts() const { return counts_; }

 private:
  Raster raster_;
  double downsample_;
  cv::Mat_<cv::Vec3w> counts_;
  std::mutex mutex_;
};

}  // namespace cdscore
