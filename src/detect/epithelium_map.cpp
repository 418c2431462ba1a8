#include "cdscore/detect/epithelium_map.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/core/interrupt.h"
#include "cdscore/detect/detector.h"
#include "cdscore/detect/peaks.h"
#include "cdscore/image/morphology.h"

namespace cdscore {

EpitheliumMap::EpitheliumMap(const Model& model, const Runtime& runtime, const Slide& slide,
                             Mpp mpp, const Mask& mask, TileGrid grid)
    : raster_(mask.raster), mpp_(mpp), logits_(mask.raster.size, INT8_MIN) {
  const SlideView view(slide, model.mpp.value / mpp.value, kScaleTolerance);
  const std::vector<Tile> tiles = PlanTiles(view, mask, GridFor(model, grid));
  const double stride = kUnetStride * view.Downsample();
  ForEachTile(view, tiles, [&](size_t index, const cv::Mat& rgb) {
    ThrowIfInterrupted();
    const HeadMaps output = RunNetwork(runtime, rgb)[0];
    cv::Mat_<float> logits;
    cv::blur(cv::Mat(output.rows, output.columns, CV_32F, output.values.get()), logits, {3, 3});
    const Box core = ToBox(tiles[index].core, view.Downsample());
    const Point corner = ToBox(tiles[index].window, view.Downsample()).min;
    const cv::Rect pixels = raster_.PixelsIn(core);
    for (int y = pixels.y; y < pixels.br().y; ++y) {
      for (int x = pixels.x; x < pixels.br().x; ++x) {
        const Point centre = raster_.BoxOf({x, y, 1, 1}).Centre();
        if (!core.Contains(centre)) continue;
        const Point at = (centre - corner) * (1 / stride);
        logits_(y, x) = cv::saturate_cast<int8_t>(kSteps * logits(cvFloor(at.y), cvFloor(at.x)));
      }
    }
  });
}

Mask EpitheliumMap::Within(const Mask& tissue) const {
  constexpr double kFewCellsMm2 = 200e-6;
  const double few_cells = Mpp{mpp_.value * raster_.step}.FromMm2(kFewCellsMm2);
  Mask epithelium{raster_, logits_ > 0};
  DropSmallParts(epithelium.pixels, few_cells);
  FillSmallHoles(epithelium.pixels, few_cells);
  epithelium.pixels &= tissue.pixels;
  epithelium.RemoveCornerContacts();
  return epithelium;
}

}  // namespace cdscore
