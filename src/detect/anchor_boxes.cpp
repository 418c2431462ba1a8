#include "cdscore/detect/anchor_boxes.h"

#include <algorithm>
#include <cmath>

#include "cdscore/nn/anchors.h"

namespace cdscore {

Cells DecodeAnchorBoxes(const std::vector<HeadMaps>& outputs, float lowest_score) {
  const float lowest_logit = std::log(lowest_score / (1 - lowest_score));
  Cells cells;
  for (size_t level = 0; level < kPyramidStrides.size(); ++level) {
    const HeadMaps& classes = outputs.at(2 * level);
    const HeadMaps& boxes = outputs.at(2 * level + 1);
    for (int i = 0; i < classes.rows * classes.columns * kAnchorShapes; ++i) {
      const float* logits = classes.values.get() + i * kBuiltInClassCount;
      const float* best = std::max_element(logits, logits + kBuiltInClassCount);
      if (!(*best >= lowest_logit)) continue;
      BoxCode code;
      std::copy_n(boxes.values.get() + i * code.size(), code.size(), code.begin());
      const int place = i / kAnchorShapes;
      Cell& cell = cells.emplace_back(
          CellIn(Decode(code, AnchorBox(kPyramidStrides[level], place / classes.columns,
                                        place % classes.columns, i % kAnchorShapes))));
      cell.score = 1 / (1 + std::exp(-*best));
      cell.type = kBuiltInClasses.at(best - logits);
    }
  }
  return cells;
}

}  // namespace cdscore
