#pragma once

#include "cdscore/analysis/slide_method.h"

namespace cdscore {

// The part of a slide that a job asks for.
struct RequestedRegion {
  TissueDetection detected;
  PieceMap pieces;
  cv::Mat wanted;   // on the overview's raster
  Regions skipped;  // the rest of the tissue

  // Throws if the outlines or the excluded pieces do not fit the slide.
  explicit RequestedRegion(const SlideInput& input);
};

}  // namespace cdscore
