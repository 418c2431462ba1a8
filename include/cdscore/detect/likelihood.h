#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/cell.h"
#include "cdscore/core/units.h"
#include "cdscore/nn/runtime.h"

namespace cdscore {

// The likelihood-map detector of Aprupe et al.

// Floats from 0 to 1. Entry (row, column) is what the network says of the patch whose corner is at
// kPatchStride times that.
cv::Mat LikelihoodMap(const HeadMaps& logits);

// The same for each pixel of the image that the map was made from.
cv::Mat LikelihoodByPixel(const cv::Mat& map, cv::Size image);

// Loy and Zelinsky's fast radial symmetry transform, for bright spots of up to `largest_radius`
// pixels. Gradients under `min_gradient` take no part.
cv::Mat RadialSymmetry(const cv::Mat& image, int largest_radius, float min_gradient);

// Each connected part of the map's radial symmetry above `threshold` is an immune cell, scored by
// its peak. Parts that stay below it follow as weak cells, down to `lowest_score`. In the pixels
// that the network saw.
Cells CellsOfMap(const cv::Mat& map, Mpp mpp, float threshold, float lowest_score);

}  // namespace cdscore
