#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/cell.h"

namespace cdscore {

// What is known about one place of a training image.
struct Label {
  Point centre;
  float width = 0;  // 0 if only the centre is known
  float height = 0;
  PerClass<bool> allowed{};  // the classes that the cell may have
  bool certain = true;       // if not, there may be no cell at all

  bool IsOnly(CellClass type) const { return allowed == Only(type); }
  static PerClass<bool> Only(CellClass type) {
    PerClass<bool> classes{};
    classes[Index(type)] = true;
    return classes;
  }
};

inline constexpr PerClass<bool> kAnyClass = {true, true, true};
inline constexpr PerClass<bool> kNotImmune = {false, true, true};

// An image at about a model's resolution, with labels in its pixels.
struct Sample {
  cv::Mat rgb;
  std::vector<Label> labels;
  PerClass<bool> complete = kAnyClass;  // classes that have a label wherever they occur
  cv::Mat annotated;                    // zero where nobody looked; empty if that is nowhere
  cv::Mat mask;                         // how much of each pixel a U-Net should mark; may be empty

  bool IsAnnotatedAt(Point place) const {
    const cv::Point pixel(cvFloor(place.x), cvFloor(place.y));
    return annotated.empty() ||
           (cv::Rect({}, annotated.size()).contains(pixel) && annotated.at<uint8_t>(pixel) != 0);
  }
};

}  // namespace cdscore
