#pragma once

#include "cdscore/slide/slide.h"

namespace cdscore {

// A picture of a part of a slide. It never comes from the label, which can name the patient.
struct Snapshot {
  Box extent;
  std::string jpeg;  // empty where there is no image to show

  static Snapshot Of(const cv::Mat& rgb, const Box& extent, int longest_side);
  // At full resolution, unless that would pass `longest_side`.
  static Snapshot Of(const Slide& slide, const Box& area, int longest_side);
};

}  // namespace cdscore
