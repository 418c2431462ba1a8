#pragma once

#include <vector>

#include "cdscore/dataset/sample.h"
#include "cdscore/nn/network.h"

namespace cdscore {

// What each of the compact network's anchors should say.
enum TargetChannel : uint8_t {
  kTargetPresence = 0,  // 1 for the anchor nearest to a cell, fading for its neighbours
  kTargetOffset = 1,    // as the head's; two channels each
  kTargetLogSize = 3,
  kTargetHasSize = 5,
  kTargetInTwin = 6,  // 1 where the crop's twin shows the same place
  // For each of StatesOf() whether the cell may be in it. Then for each whether its presence here
  // is known; the rest go unpunished.
  kTargetStates = 7,
};

// The CellStates that a compact network tells apart, in the order of its targets.
std::vector<int> StatesOf(const Architecture& architecture);

// Crops of one size, ready for the network. A crop with a twin is followed by it.
struct Batch {
  int side = 0;
  int count = 0;
  std::vector<uint8_t> inverted;  // 255 - RGB
  // For the compact network by crop, TargetChannel, row and column. For the published one by
  // crop, anchor and AnchorTarget. For the others each crop's MapTargets.
  std::vector<float> targets;

  void Add(const Sample& crop, const Architecture& architecture);
};

}  // namespace cdscore
