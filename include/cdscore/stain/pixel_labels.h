#pragma once

#include <cstdint>
#include <opencv2/core.hpp>

namespace cdscore {

// What a `stain` method says of a pixel, as the grey value in its mask. A positive mask ORed with
// kNegativePixel is a mask of labels.
inline constexpr uint8_t kNotAnalysedPixel = 0;
inline constexpr uint8_t kBackgroundPixel = 85;  // in the tissue, and neither brown nor blue
inline constexpr uint8_t kNegativePixel = 170;
inline constexpr uint8_t kPositivePixel = 255;

// The pixels of such a mask in some part of a slide.
struct LabelCounts {
  double analysed = 0;
  double denominator = 0;  // positive or negative
  double positive = 0;

  static LabelCounts Of(const cv::Mat& labels);
  LabelCounts& operator+=(const LabelCounts& other);
};

}  // namespace cdscore
