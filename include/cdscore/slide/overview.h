#pragma once

#include "cdscore/image/mask.h"
#include "cdscore/slide/slide.h"

namespace cdscore {

// The scanned part of a slide at about 4 um/px; coarser only beyond 1,000 mm2.
struct Overview {
  cv::Mat rgb;
  Raster raster;
  Mpp mpp;  // of `rgb`

  static Overview Read(const Slide& slide, Mpp slide_mpp);
  // At another scale; see SlideView.
  static Overview Read(const Slide& slide, Mpp slide_mpp, double downsample, double tolerance);
};

}  // namespace cdscore
