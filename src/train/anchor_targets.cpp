#include "cdscore/train/anchor_targets.h"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "cdscore/nn/anchors.h"

namespace cdscore {
namespace {

// A cell marked as a point gets a box of 7 um.
Box BoxOf(const Label& label) {
  constexpr double kUsualSide = 30;
  const bool sized = label.width > 0 && label.height > 0;
  return Box::Around(label.centre, sized ? label.width : kUsualSide,
                     sized ? label.height : kUsualSide);
}

std::array<float, kAnchorTargets> TargetOf(const Box& anchor, const Sample& crop,
                                           const std::vector<Box>& boxes) {
  double best = 0;
  size_t nearest = 0;
  for (size_t i = 0; i < boxes.size(); ++i) {
    const double shared = anchor.SharedArea(boxes[i]);
    const double overlap = shared > 0 ? shared / (anchor.Area() + boxes[i].Area() - shared) : 0;
    if (overlap > best) std::tie(best, nearest) = std::pair(overlap, i);
  }
  std::array<float, kAnchorTargets> target{};
  if (best < 0.4) {
    if (crop.IsAnnotatedAt(anchor.Centre()))
      std::copy_n(crop.complete.begin(), kBuiltInClassCount, &target[kAnchorCounted]);
  } else if (const Label& label = crop.labels[nearest]; best >= 0.5 && label.certain) {
    const bool class_known =
        std::ranges::count(std::span(label.allowed).first<kBuiltInClassCount>(), true) == 1;
    for (int i = 0; i < kBuiltInClassCount; ++i) {
      target.at(kAnchorIsClass + i) = class_known && label.allowed[i] ? 1 : 0;
      target.at(kAnchorCounted + i) = class_known || !label.allowed[i] ? 1 : 0;
    }
    std::ranges::copy(Encode(boxes[nearest], anchor), &target[kAnchorBox]);
    target[kAnchorHasBox] = 1;
  }
  return target;
}

}  // namespace

void AppendAnchorTargets(const Sample& crop, std::vector<float>& targets) {
  std::vector<Box> boxes(crop.labels.size());
  std::ranges::transform(crop.labels, boxes.begin(), BoxOf);
  for (const int stride : kPyramidStrides) {
    const int side = (crop.rgb.cols + stride - 1) / stride;
    for (int i = 0; i < side * side * kAnchorShapes; ++i) {
      const int place = i / kAnchorShapes;
      const auto target =
          TargetOf(AnchorBox(stride, place / side, place % side, i % kAnchorShapes), crop, boxes);
      targets.insert(targets.end(), target.begin(), target.end());
    }
  }
}

}  // namespace cdscore
