#pragma once

#include "cdscore/dataset/sample.h"

namespace cdscore {

// For each place of a likelihood network's or U-Net's output: what it should say, from 0 to 1, and
// how much that counts. Both are floats.
struct MapTargets {
  cv::Mat wanted;
  cv::Mat weight;
};

// A patch is positive near the centre of an immune cell, and is not judged on the rest of it. Other
// labelled cells, mined negatives among them, count as much as immune ones.
MapTargets PatchTargets(const Sample& sample);

// From the mask or, without one, from a disc for each immune cell, whose rim is not judged.
MapTargets MaskTargets(const Sample& sample, bool parts_objects);

}  // namespace cdscore
