#include "cdscore/tissue/glass.h"

#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "cdscore/core/quantile.h"
#include "cdscore/slide/fields.h"
#include "cdscore/slide/white_balance.h"

#include <algorithm>

namespace cdscore {
namespace {

constexpr int kBlock = 6;

// The overview in blocks. One on a straight edge is neither flat nor textured.
struct Blocks {
  cv::Mat_<cv::Vec3b> colour;
  cv::Mat_<uint8_t> flat;
  cv::Mat_<uint8_t> textured;

  explicit Blocks(const cv::Mat_<cv::Vec3b>& rgb)
      : colour(rgb.rows / kBlock, rgb.cols / kBlock), flat(colour.size()), textured(colour.size()) {
    tbb::parallel_for(0, colour.rows, [&](int y) {
      for (int x = 0; x < colour.cols; ++x) Describe(rgb, {x, y});
    });
  }

  void Describe(const cv::Mat_<cv::Vec3b>& rgb, cv::Point block) {
    constexpr int kPixels = kBlock * kBlock;
    constexpr double kMaxVariance = 1.5 * 1.5;
    constexpr int kMinTexture = 2 * (kBlock - 1) * (kBlock - 1);
    cv::Vec3i sum;
    int squares = 0;
    int texture = 0;
    for (int y = 0; y < kBlock; ++y) {
      const cv::Vec3b* row = rgb[block.y * kBlock + y] + ptrdiff_t{block.x} * kBlock;
      const cv::Vec3b* above = y > 0 ? row - rgb.stepT() : row;
      for (int x = 0; x < kBlock; ++x) {
        sum += row[x];
        squares += row[x][1] * row[x][1];
        if (x > 0) texture += std::abs(row[x][1] - row[x - 1][1] - above[x][1] + above[x - 1][1]);
      }
    }
    colour(block) = cv::Vec3d(sum) / kPixels;
    const bool is_flat = kPixels * squares - sum[1] * sum[1] <= kMaxVariance * kPixels * kPixels;
    flat(block) = is_flat ? 255 : 0;
    textured(block) = !is_flat && texture >= kMinTexture ? 255 : 0;
  }
};

// Nothing if too little shows, or if it is so bright that it cannot be told from unscanned white.
std::optional<cv::Vec3b> ColourAlongTissue(const Blocks& blocks) {
  constexpr size_t kFewestBlocks = 8;
  constexpr int kNoise = 3;
  std::vector<double> tissue_greens;
  for (int y = 0; y < blocks.colour.rows; ++y) {
    for (int x = 0; x < blocks.colour.cols; ++x) {
      if (blocks.textured(y, x) != 0) tissue_greens.push_back(blocks.colour(y, x)[1]);
    }
  }
  if (tissue_greens.empty()) return std::nullopt;
  // Tissue only ever takes light away.
  const double dimmest = Quantile(std::move(tissue_greens), 0.8).value_or(0) - kNoise;
  cv::Mat_<uint8_t> near_tissue;
  cv::dilate(blocks.textured, near_tissue, cv::Mat::ones(5, 5, CV_8U));
  std::vector<cv::Vec3b> colours;
  size_t white = 0;
  for (int y = 0; y < blocks.colour.rows; ++y) {
    for (int x = 0; x < blocks.colour.cols; ++x) {
      const cv::Vec3b& colour = blocks.colour(y, x);
      if (blocks.flat(y, x) == 0 || near_tissue(y, x) == 0 || colour[1] < dimmest) continue;
      if (colour == cv::Vec3b::all(255)) {
        ++white;
      } else {
        colours.push_back(colour);
      }
    }
  }
  if (colours.size() < std::max(kFewestBlocks, white / 4)) return std::nullopt;
  // Above the middle, because mucus and fluid are flat too.
  cv::Vec3b glass = ColourAtBrightness(colours, 0.7);
  constexpr int kDimmestGlass = 80;
  if (std::min({glass[0], glass[1], glass[2]}) < kDimmestGlass) return std::nullopt;
  return glass;
}

}  // namespace

cv::Vec3b FindGlass(const Slide& slide, const Overview& overview) {
  const Blocks blocks(overview.rgb);
  if (const std::optional<cv::Vec3b> glass = ColourAlongTissue(blocks)) return *glass;

  Mask where = Mask::Of({{Corners(overview.raster.extent)}}, overview.raster);
  if (!blocks.textured.empty() && cv::hasNonZero(blocks.textured))
    cv::resize(blocks.textured, where.pixels, where.pixels.size(), 0, 0, cv::INTER_NEAREST);
  // An eighth of the usual overview's pixel resolves the gaps between cells.
  const SlideView view(slide, std::max(overview.raster.step / 8, 1.0), 1.45);
  std::vector<cv::Mat> fields;
  for (const SampledField& field : ReadFieldsOver(view, where, /*count=*/32, /*side=*/128))
    fields.push_back(field.rgb);
  return ColourOfGaps(fields);
}

}  // namespace cdscore
