#pragma once

#include "cdscore/nn/runtime.h"
#include "cdscore/slide/overview.h"

namespace cdscore {

// From a slide to the U-Net's map of it, as in the node study of docs/methods.md.

inline constexpr int kNodeWindow = 512;

// At most 2,048 px across, from the coarsest level that gives that.
Overview ReadNodeOverview(const Slide& slide, Mpp slide_mpp);

// Shrunk to kNodeWindow across or, if its sides differ by more than 1.5 times, to twice that. Maps,
// candidates and training masks lie on this raster.
Overview Standardised(const Overview& overview);

// In the reference stains, and white where Otsu's threshold sees background.
cv::Mat PreparedForUnet(const cv::Mat& rgb, cv::Vec3b glass);

// Of a standardised image: all of it, or its two halves and its middle. The U-Net sees each
// stretched to a square.
std::vector<cv::Rect> NodeWindows(cv::Size size);
cv::Mat StretchedWindow(const cv::Mat& image, cv::Rect window);

// For each pixel of a prepared image the chance of a node, as floats; the mean where windows
// overlap.
cv::Mat NodeProbabilities(const Runtime& runtime, const cv::Mat& prepared);

}  // namespace cdscore
