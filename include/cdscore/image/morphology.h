#pragma once

#include <functional>
#include <opencv2/core.hpp>

namespace cdscore {

// On masks of 0 and 255, with discs of a radius in pixels. The image's edge is no edge of the mask.

cv::Mat Dilated(const cv::Mat& mask, double radius);
cv::Mat Eroded(const cv::Mat& mask, double radius);
cv::Mat Opened(const cv::Mat& mask, double radius);
// Bridges gaps within the mask, but none between it and the image's edge.
cv::Mat Closed(const cv::Mat& mask, double radius);

// From each pixel to the nearest that is set, as floats.
cv::Mat DistanceTo(const cv::Mat& mask);

// Clears each connected part for which drop(area, bounds) holds, in pixels.
void DropParts(cv::Mat& mask, const std::function<bool(int area, cv::Rect bounds)>& drop);
void DropSmallParts(cv::Mat& mask, double min_area);
// A hole that the image's edge cuts counts too.
void FillSmallHoles(cv::Mat& mask, double largest_area);

}  // namespace cdscore
