#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/slide/white_balance.h"

namespace cdscore {

// What a cell can be to a network: one of the classes, as a T-cell marker shows them, or a stained
// epithelial cell. Only a network that tells stain from lineage knows that last state.
inline constexpr int kStainedEpithelial = kMaxClasses;
inline constexpr int kStateCount = kMaxClasses + 1;
using CellStates = std::array<bool, kStateCount>;

inline constexpr auto kAnyState = FilledWith<CellStates>(true);
inline constexpr CellStates kUnstainedStates = {false, true, true};

// The class of a cell in each state; see Marker::immune.
inline CellClass ClassOfState(int state, bool immune_marker) {
  if (state == kStainedEpithelial) return immune_marker ? CellClass::kImmune : CellClass::kTumor;
  const auto type = static_cast<CellClass>(state);
  return type == CellClass::kImmune && !immune_marker ? CellClass::kOther : type;
}

// What is known about one place of a training image.
struct Label {
  Point centre;
  float width = 0;  // 0 if only the centre is known
  float height = 0;
  CellStates allowed{};  // those that the cell may be in
  bool certain = true;   // if not, there may be no cell at all

  bool IsOnly(CellClass type) const { return allowed == Only(type); }
  static CellStates Only(CellClass type) {
    CellStates states{};
    states[Index(type)] = true;
    return states;
  }
};

// An image at about a model's resolution, with labels in its pixels.
struct Sample {
  cv::Mat rgb;
  std::vector<Label> labels;
  PerClass<bool> complete = kEveryClass;  // classes that have a label wherever they occur
  cv::Mat annotated;                      // zero where nobody looked; empty if that is nowhere
  cv::Mat mask;  // how much of each pixel a U-Net should mark; may be empty
  bool immune_marker = true;
  cv::Vec3b glass = kStandardGlass;
  cv::Mat in_twin;  // of a crop that has a twin: not zero where that shows the same place

  // As `detect` would see it.
  cv::Mat Balanced() const {
    const cv::Mat balanced = rgb.clone();
    Balance(balanced, glass);
    return balanced;
  }
  bool IsAnnotatedAt(Point place) const {
    const cv::Point pixel(cvFloor(place.x), cvFloor(place.y));
    return annotated.empty() ||
           (cv::Rect({}, annotated.size()).contains(pixel) && annotated.at<uint8_t>(pixel) != 0);
  }
};

}  // namespace cdscore
