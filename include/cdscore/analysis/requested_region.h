#pragma once

#include <optional>
#include <string>

#include "cdscore/analysis/slide_method.h"

namespace cdscore {

// The part of a slide that a job asks for.
struct RequestedRegion {
  TissueDetection detected;
  PieceMap pieces;
  cv::Mat wanted;                        // on the overview's raster
  std::optional<std::string> misplaced;  // the reason to doubt the outlines
  Regions skipped;                       // the rest of the tissue

  // Throws if the outlines or the excluded pieces do not fit the slide.
  explicit RequestedRegion(const SlideInput& input);
};

}  // namespace cdscore
