#include "cdscore/tissue/focus.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/image/morphology.h"

#include <algorithm>

namespace cdscore {
namespace {

constexpr Microns kBlockSide{32};
constexpr int kRowStep = 8;

// Runs of a tile's columns that lie in one block.
std::vector<std::pair<cv::Range, int>> ColumnRuns(const Raster& blocks, cv::Range columns,
                                                  double scale) {
  std::vector<std::pair<cv::Range, int>> runs;
  for (int x = columns.start; x < columns.end; ++x) {
    const int block = blocks.PixelAt({(x + 0.5) * scale, 0}).x;
    if (runs.empty() || runs.back().second != block) runs.emplace_back(cv::Range(x, x), block);
    runs.back().first.end = x + 1;
  }
  return runs;
}

}  // namespace

BlurDetector::BlurDetector(const Box& extent, Mpp slide_mpp)
    : mpp_(slide_mpp),
      blocks_(Raster::Over(extent, slide_mpp.ToPixels(kBlockSide))),
      sums_(blocks_.size, cv::Vec3d()) {}

void BlurDetector::Measure(const SlideView& view, const Tile& tile, const cv::Mat& window) {
  const double scale = view.Downsample();
  const int fine = std::max(cvRound(mpp_.ToPixels({1}) / scale), 1);
  const int coarse = 3 * fine;
  // The step to the white beyond the slide is no detail.
  const cv::Rect inside = view.Bounds() & tile.window;
  const cv::Rect area =
      tile.core & cv::Rect(inside.x + coarse, inside.y, inside.width - 2 * coarse, inside.height);
  const auto runs = ColumnRuns(blocks_, {area.x, area.br().x}, scale);
  std::vector<std::pair<cv::Point, cv::Vec3d>> measured;
  for (auto y = static_cast<int>(cv::alignSize(area.y, kRowStep)); y < area.br().y; y += kRowStep) {
    const auto* row = window.ptr<cv::Vec3b>(y - tile.window.y);
    const int block_y = blocks_.PixelAt({0, (y + 0.5) * scale}).y;
    for (const auto& [columns, block_x] : runs) {
      cv::Vec<int64_t, 3> sums;
      for (int x = columns.start - tile.window.x; x < columns.end - tile.window.x; ++x) {
        const auto bend = [&](int reach) {
          return row[x - reach][1] - 2 * row[x][1] + row[x + reach][1];
        };
        sums[0] += int64_t{bend(fine)} * bend(fine);
        sums[1] += int64_t{bend(coarse)} * bend(coarse);
      }
      sums[2] = columns.size();
      measured.emplace_back(cv::Point(block_x, block_y), cv::Vec3d(sums));
    }
  }
  const std::scoped_lock lock(mutex_);
  for (const auto& [block, sums] : measured) sums_(block) += sums;
}

cv::Mat BlurDetector::Blurred(const Raster& raster) const {
  constexpr double kBlurredBelow = 0.055;
  // Flatter than this, noise outweighs the detail, and nothing can be said.
  constexpr double kMinCoarseDetail = 25;
  cv::Mat_<uint8_t> blurred(blocks_.size, 0);
  for (int y = 0; y < sums_.rows; ++y) {
    for (int x = 0; x < sums_.cols; ++x) {
      if (sums_(y, x)[2] == 0) continue;
      const cv::Scalar around =
          cv::sum(sums_(cv::Rect(x - 1, y - 1, 3, 3) & cv::Rect({}, sums_.size())));
      const auto [fine, coarse, samples] = cv::Vec3d(around.val).val;
      if (coarse > kMinCoarseDetail * samples && fine < kBlurredBelow * coarse) {
        blurred(y, x) = 255;
      }
    }
  }
  const double blocks_per_mm2 = Mpp{kBlockSide.value}.FromMm2(1);
  cv::Mat patches = Closed(blurred, 1.5);
  DropSmallParts(patches, 0.02 * blocks_per_mm2);
  // A block next to sharp tissue has shared its detail.
  return Mask::Of(Mask{blocks_, Dilated(patches, 1)}.Outline(), raster).pixels;
}

}  // namespace cdscore
