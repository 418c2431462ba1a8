#pragma once

#include <opencv2/core.hpp>
#include <optional>

#include "cdscore/core/stain.h"

namespace cdscore {

// These take an overview, in RGB at a few micrometres a pixel.

// Light on black, where a brightfield scan is stain on white.
bool LooksFluorescent(const cv::Mat& rgb);

// Tells by eosin, not by DAB, so a negative IHC slide is still IHC. Gives nothing if too little of
// `tissue` is stained.
std::optional<Stain> RecogniseStain(const cv::Mat& rgb, const cv::Mat& tissue, cv::Vec3b glass);

// A pixel's optical density against the glass.
cv::Vec3f DensityOf(cv::Vec3b pixel, cv::Vec3b glass);

// Green absorbed beyond what any mix of haematoxylin and DAB explains, over the mean density.
float EosinIndex(cv::Vec3f density);

}  // namespace cdscore
