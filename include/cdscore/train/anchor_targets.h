#pragma once

#include "cdscore/dataset/sample.h"

namespace cdscore {

// What each of RetinaNet's anchors should say.
enum AnchorTarget : uint8_t {
  kAnchorIsClass = 0,  // three each
  kAnchorCounted = 3,  // the classes whose logit is judged
  kAnchorBox = 6,      // a BoxCode
  kAnchorHasBox = 10,
  kAnchorTargets = 11,
};

// Appends kAnchorTargets values for each anchor of the crop. An anchor takes a cell from an
// intersection over union of 0.5, is background below 0.4, and is not judged between.
void AppendAnchorTargets(const Sample& crop, std::vector<float>& targets);

}  // namespace cdscore
