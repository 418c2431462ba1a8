#include "cdscore/detect/segmenter.h"

#include <opencv2/imgproc.hpp>
#include <utility>

#include "cdscore/detect/peaks.h"
#include "cdscore/image/mask_file.h"
#include "cdscore/io/log.h"
#include "cdscore/stain/pixel_labels.h"

namespace cdscore {
namespace {

void ClearOutside(const Mask& mask, const SlideView& view, cv::Rect pixels, cv::Mat labels) {
  const cv::Rect inside = pixels & view.Bounds();

  const cv::Mat cover = mask.pixels(mask.raster.PixelsIn(ToBox(pixels, view.Downsample())));
  if (inside == pixels && !cover.empty() && cv::countNonZero(cover) == cover.size().area()) return;
  const auto [columns, rows] = mask.raster.IndicesOf(pixels, view.Downsample());
  cv::Mat_<uint8_t> kept(1, pixels.width);
  for (int y = 0, made_for = -1; y < pixels.height; ++y) {
    if (rows[y] != std::exchange(made_for, rows[y])) {
      kept = 0;
      for (int x = inside.x - pixels.x; x < inside.br().x - pixels.x; ++x)
        kept(x) = mask.pixels.at<uint8_t>(rows[y], columns[x]) != 0 ? 255 : 0;
    }
    if (pixels.y + y < inside.y || pixels.y + y >= inside.br().y) {
      labels.row(y) = kNotAnalysedPixel;
    } else {
      labels.row(y) &= kept;
    }
  }
}

}  // namespace

cv::Mat UnetLogits(const Runtime& runtime, const cv::Mat& rgb) {
  const HeadMaps output = RunNetwork(runtime, rgb)[0];
  cv::Mat logits;
  cv::resize(cv::Mat(output.rows, output.columns, CV_32F, output.values.get()), logits, {},
             kUnetStride, kUnetStride, cv::INTER_LINEAR);
  return logits(cv::Rect({}, rgb.size()));
}

cv::Mat UnetLogitsInTiles(const Model& model, const Runtime& runtime, const cv::Mat& rgb) {
  const Slide slide(rgb);
  const SlideView view(slide, 1, kScaleTolerance);
  const std::vector<Tile> tiles =
      PlanTiles(view, Mask::Full(ToBox(view.Bounds())), GridFor(model, {}));
  cv::Mat logits(rgb.size(), CV_32F);
  ForEachTile(view, tiles, [&](size_t i, const cv::Mat& window) {
    const cv::Rect core = tiles[i].core & view.Bounds();
    UnetLogits(runtime, window)(core - tiles[i].window.tl()).copyTo(logits(core));
  });
  return logits;
}

Labeller UnetLabeller(const Model& model, const Runtime& runtime) {
  return
      [&runtime, least = Logit(model.thresholds[Index(CellClass::kImmune)])](const cv::Mat& rgb) {
        return cv::Mat((UnetLogits(runtime, rgb) > least) | kNegativePixel);
      };
}

void LabelTiles(const SearchArea& area, const SlideView& view, TileGrid grid, const Labeller& label,
                const LabelVisitor& visit) {
  grid.step = kMaskTileSide;
  for (int* length : {&grid.core, &grid.shift})
    *length = static_cast<int>(cv::alignSize(*length, kMaskTileSide));
  const std::vector<Tile> tiles = PlanTiles(view, area.mask, grid);
  std::optional<Progress> progress;
  if (!area.progress_label.empty()) progress.emplace(area.progress_label, tiles.size());
  ForEachTile(view, tiles, [&](size_t index, const cv::Mat& rgb) {
    const Tile& tile = tiles[index];
    if (area.inspect) area.inspect(view, tile, rgb);
    const cv::Mat labels = label(rgb)(tile.core - tile.window.tl());
    ClearOutside(area.mask, view, tile.core, labels);
    visit(index, tile.core, labels);
    if (progress) progress->Advance();
  });
}

}  // namespace cdscore
