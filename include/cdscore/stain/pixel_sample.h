#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace cdscore {

// The pixels under a mask on a square grid: all of them, or from `enough` to four times that.
std::vector<cv::Vec3b> SamplePixels(const cv::Mat& rgb, const cv::Mat& mask, double enough);

}  // namespace cdscore
