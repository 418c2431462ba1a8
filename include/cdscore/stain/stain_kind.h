#pragma once

#include <opencv2/core.hpp>
#include <optional>

#include "cdscore/core/stain.h"
#include "cdscore/stain/chromogen.h"

namespace cdscore {

// These take an overview, in RGB at a few micrometres a pixel.

// Light on black, where a brightfield scan is stain on white.
bool LooksFluorescent(const cv::Mat& rgb);

struct StainLook {
  std::optional<Stain> stain;  // nothing if too little of the tissue is stained
  Chromogens chromogens;
  bool pink = false;  // all over, as H&E is
};

// Tells H&E by eosin, not by the lack of DAB, so a negative IHC slide is still IHC. Eosin is
// reddest in the pale parts of a tissue, and a red chromogen in the darkest.
StainLook RecogniseStain(const cv::Mat& rgb, const cv::Mat& tissue, cv::Vec3b glass);

// Green absorbed beyond what any mix of haematoxylin and DAB explains, over the mean density.
float EosinIndex(cv::Vec3f density);

}  // namespace cdscore
