#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/error.h"
#include "cdscore/core/slide_frame.h"

namespace cdscore {

// Masks of 0 and 255, in an image's level-0 pixels.
struct EpitheliumTruth {
  cv::Mat epithelium;
  cv::Mat judged;

  // A PNG has 1 for epithelium and 2 for stroma. In a file of outlines the classes are Epithelium
  // or Tumor, and Stroma; where they overlap, the smaller wins. Nothing else is judged.
  static EpitheliumTruth Read(const fs::path& path, cv::Size image, const SlideFrame& frame);
};

}  // namespace cdscore
