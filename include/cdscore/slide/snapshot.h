#pragma once

#include <functional>

#include "cdscore/slide/slide.h"
#include "cdscore/slide/slide_view.h"

namespace cdscore {

// What a picture marks, as 0xRRGGBB and for OpenCV.
inline constexpr uint32_t kTintColour = 0x00e63c;
inline const cv::Scalar kTint(kTintColour >> 16, kTintColour >> 8 & 255, kTintColour & 255);

// A picture of a part of a slide. It never comes from the label, which can name the patient.
struct Snapshot {
  Box extent;
  std::string jpeg;  // empty where there is no image to show

  static Snapshot Of(const cv::Mat& rgb, const Box& extent, int longest_side);
  // At full resolution, unless that would pass `longest_side`.
  static Snapshot Of(const Slide& slide, const Box& area, int longest_side);
  // Tinted by `weights`, which gives floats from 0 to 1 for an RGB image.
  static Snapshot Tinted(const SlideView& view, const Box& area,
                         const std::function<cv::Mat(const cv::Mat& rgb)>& weights);
};

}  // namespace cdscore
