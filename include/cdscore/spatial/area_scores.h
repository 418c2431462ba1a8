#pragma once

#include <mutex>

#include "cdscore/spatial/scores.h"

namespace cdscore {

// The pixels of a mask of PixelLabels in some part of a slide.
struct AreaSums {
  double analysed = 0;
  double denominator = 0;  // positive or negative
  double positive = 0;

  static AreaSums Of(const cv::Mat& labels);
  AreaSums& operator+=(const AreaSums& other);
};

// Counts a mask's pixels on a coarser raster, so that the mask itself need not be kept.
class AreaTally {
 public:
  // A raster pixel is at most 255 of the mask's across. `downsample` is the mask's.
  AreaTally(const Raster& raster, double downsample);

  // Safe from any thread.
  void Add(cv::Rect pixels, const cv::Mat& labels);

  const Raster& GetRaster() const { return raster_; }
  double Downsample() const { return downsample_; }
  // The three of AreaSums for each raster pixel.
  const cv::Mat_<cv::Vec3w>& Counts() const { return counts_; }

 private:
  Raster raster_;
  double downsample_;
  cv::Mat_<cv::Vec3w> counts_;
  std::mutex mutex_;
};

// What Score() is to cells. It has no pieces and no hotspots, and its curve is the positive share
// of all tissue. A raster pixel counts where its centre lies.
Scores ScoreArea(const AreaTally& tally, const Detection& detection, const OutlineFile& outlines,
                 const ScoreSettings& settings);

}  // namespace cdscore
