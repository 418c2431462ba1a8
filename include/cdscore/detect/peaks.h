#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "cdscore/nn/runtime.h"

namespace cdscore {

// Nothing less likely than this is ever a cell.
inline constexpr float kLowestScore = 0.05F;

// What the network believes about one place, in the pixels that it saw.
struct Peak {
  Point centre;
  float width = 0;
  float height = 0;
  float presence = 0;  // P(cell)
  // P(the scored class | cell): on IHC a stained cell, and on H&E a lymphocyte.
  float positive = 0;
  float epithelial = 0;  // P(epithelial | cell)
  CellClass scored = CellClass::kImmune;
  CellClass otherwise = CellClass::kOther;  // the likeliest of the other classes

  // P(a positive cell).
  float Positive() const { return presence * positive; }

  // Lets the map's logit of epithelium at this place have a say between tumor and other.
  void WeighTissue(float logit);

  // A positive cell is immune if the marker is one of immune cells. The score is the probability of
  // a cell on the called side of immune and not immune: doubt between tumor and other is no doubt
  // that a cell is there.
  Cell ToCell(bool immune_marker) const;
};

// `rgb` may have any size; it is padded with white.
std::vector<HeadMaps> RunNetwork(const Runtime& runtime, const cv::Mat& rgb);

// The strongest anchor within each `radius`, with the place, size and class averaged over the
// anchors that it suppressed.
std::vector<Peak> FindPeaks(const HeadMaps& maps, const Architecture& architecture, double radius);

// Of floats.
cv::Mat Sigmoid(const cv::Mat& logits);

}  // namespace cdscore
