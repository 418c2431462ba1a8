#pragma once

#include <opencv2/core.hpp>

#include "cdscore/image/mask.h"
#include "cdscore/nn/model.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/slide/slide.h"
#include "cdscore/slide/tiler.h"

namespace cdscore {

// How likely each place of a slide is to be epithelium.
class EpitheliumMap {
 public:
  // Looks at the tissue under `mask`, on whose raster the map lies. `slide` is balanced.
  EpitheliumMap(const Model& model, const Runtime& runtime, const Slide& slide, Mpp mpp,
                const Mask& mask, TileGrid grid = {});

  float LogitAt(Point point) const {
    return static_cast<float>(logits_(raster_.PixelAt(point))) / kSteps;
  }

  // The epithelium within `tissue`, which is on the same raster. Specks and holes of a few cells
  // are dropped, so that a lymphocyte among tumor cells lies within it.
  Mask Within(const Mask& tissue) const;

 private:
  static constexpr float kSteps = 16;  // for each unit of a logit

  Raster raster_;
  Mpp mpp_;
  cv::Mat_<int8_t> logits_;
};

}  // namespace cdscore
