#include "cdscore/spatial/area_tally.h"

#include <array>

namespace cdscore {

AreaTally::AreaTally(const Raster& raster, double downsample)
    : raster_(raster), downsample_(downsample), counts_(raster.size, cv::Vec3w()) {}

void AreaTally::Add(cv::Rect pixels, const cv::Mat& labels) {
  const auto [columns, rows] = raster_.IndicesOf(pixels, downsample_);
  for (int first = 0, last = 0; first < pixels.height; first = last) {
    while (last < pixels.height && rows[last] == rows[first]) ++last;
    // One lookup counts a label in three lanes of 16 bits.
    static constexpr std::array<uint64_t, 4> kLanes = {0, 0x1, 0x1'0001, 0x1'0001'0001};
    std::vector<uint64_t> by_column(pixels.width);
    for (int y = first; y < last; ++y) {
      const uint8_t* row = labels.ptr(y);
      for (int x = 0; x < pixels.width; ++x) by_column[x] += kLanes[row[x] >> 6];
    }
    const std::scoped_lock lock(mutex_);
    cv::Vec3w* counts = counts_[rows[first]];
    for (int x = 0; x < pixels.width; ++x) {
      for (int lane = 0; lane < 3; ++lane)
        counts[columns[x]][lane] += static_cast<uint16_t>(by_column[x] >> 16 * lane);
    }
  }
}

}  // namespace cdscore
