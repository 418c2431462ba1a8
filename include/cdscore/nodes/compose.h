#pragma once

#include <string>
#include <vector>

#include "cdscore/core/random.h"
#include "cdscore/core/units.h"

namespace cdscore {

// A Standardised() overview to learn from.
struct OutlinedOverview {
  std::string group;
  cv::Mat rgb;
  cv::Vec3b glass;
  Mpp mpp;
  cv::Mat tissue;
  cv::Mat nodes;
};

// A new slide: pieces of the sources, their nodes, and rounded cuts of their other tissue, each
// turned and scaled, and all stained anew. Half have no node. At least one source has.
OutlinedOverview Compose(const std::vector<OutlinedOverview>& sources, Random random);

}  // namespace cdscore
