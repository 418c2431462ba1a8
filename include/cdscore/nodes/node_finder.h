#pragma once

#include "cdscore/nodes/node_image.h"
#include "cdscore/nodes/scorer.h"
#include "cdscore/tissue/tissue_mask.h"

namespace cdscore {

struct Node {
  Shape shape;  // in level-0 pixels
  double score = 0;
  double area_mm2 = 0;
  double major_axis_mm = 0;  // of the ellipse with the same second moments
  double minor_axis_mm = 0;
  Point centre;
};

struct NodeDetections {
  double score = 0;  // of the best candidate; 0 without one
  std::string verdict;
  bool conventional = false;  // whether there is a candidate at all
  std::vector<Node> nodes;    // the candidates that would not be `none`, best first
};

// Outlines are convex, then clipped to the tissue and to each other. `standard` is Standardised().
NodeDetections FindNodes(const Overview& standard, Mpp slide_mpp, const Mask& tissue,
                         const Runtime& unet, const NodeScorer& scorer);

}  // namespace cdscore
