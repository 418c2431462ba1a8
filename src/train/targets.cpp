#include "cdscore/train/targets.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cdscore/train/anchor_targets.h"
#include "cdscore/train/map_targets.h"

namespace cdscore {
namespace {

// In squared pixels. Some anchor is always within the plateau, so a cell's score does not depend
// on where it falls between anchors.
constexpr double kPlateau = kHeadStride * kHeadStride / 2.0;
constexpr double kFading = 10;
constexpr double kReach = 7.5 * 7.5;

Point AnchorAt(int row, int column) { return Point{column + 0.5, row + 0.5} * kHeadStride; }

// For each anchor the nearest label within reach, or null. A certain label beats a doubtful one.
std::vector<const Label*> AssignAnchors(const std::vector<Label>& labels, int anchors) {
  std::vector<const Label*> owners(static_cast<size_t>(anchors) * anchors);
  std::vector<double> best(owners.size(), 2 * kReach);
  for (const Label& label : labels) {
    const int row = cvFloor(label.centre.y / kHeadStride);
    const int column = cvFloor(label.centre.x / kHeadStride);
    for (int y = std::max(row - 2, 0); y <= std::min(row + 2, anchors - 1); ++y) {
      for (int x = std::max(column - 2, 0); x <= std::min(column + 2, anchors - 1); ++x) {
        const double squared = SquaredDistance(AnchorAt(y, x), label.centre);
        const double rank = squared + (label.certain ? 0 : kPlateau);
        if (squared < kReach && rank < best[y * anchors + x]) {
          best[y * anchors + x] = rank;
          owners[y * anchors + x] = &label;
        }
      }
    }
  }
  return owners;
}

using Target = std::array<double, kTargetStates + 2 * kStateCount>;

Target TargetOf(const Label* label, Point anchor, const std::vector<int>& states,
                CellStates counted) {
  Target target{};
  CellStates allowed{};
  if (label != nullptr && label->certain) {
    const Point offset = (label->centre - anchor) * (1.0 / kHeadStride);
    target[kTargetPresence] =
        std::exp(-std::max(SquaredDistance(label->centre, anchor) - kPlateau, 0.0) / kFading);
    target[kTargetOffset] = offset.x;
    target[kTargetOffset + 1] = offset.y;
    if (label->width > 0 && label->height > 0) {
      target[kTargetLogSize] = std::log(label->width / kAnchorSide);
      target[kTargetLogSize + 1] = std::log(label->height / kAnchorSide);
      target[kTargetHasSize] = 1;
    }
    allowed = label->allowed;
    counted = kAnyState;
  } else if (label != nullptr) {
    for (int i = 0; i < kStateCount; ++i) counted[i] = counted[i] && !label->allowed[i];
  }
  for (size_t i = 0; i < states.size(); ++i) {
    target[kTargetStates + i] = allowed[states[i]] ? 1 : 0;
    target[kTargetStates + states.size() + i] = counted[states[i]] ? 1 : 0;
  }
  return target;
}

}  // namespace

std::vector<int> StatesOf(const Architecture& architecture) {
  std::vector<int> states;
  for (const CellClass type : architecture.classes.Classes()) states.push_back(Index(type));
  if (architecture.head == CellHead::kStainAndLineage) states.push_back(kStainedEpithelial);
  return states;
}

void Batch::Add(const Sample& crop, const Architecture& architecture) {
  const Architecture::Kind kind = architecture.kind;
  side = crop.rgb.cols;
  ++count;
  const cv::Mat pixels = ~crop.rgb;
  inverted.insert(inverted.end(), pixels.datastart, pixels.dataend);

  if (kind == Architecture::kRetinaNet) {
    AppendAnchorTargets(crop, targets);
    return;
  }
  if (kind != Architecture::kCompact) {
    const auto [wanted, weight] =
        kind == Architecture::kUnet
            ? MaskTargets(crop, /*parts_objects=*/!architecture.maps_epithelium)
            : PatchTargets(crop);
    for (const cv::Mat& plane : {wanted, weight})
      targets.insert(targets.end(), plane.ptr<float>(), plane.ptr<float>() + plane.total());
    return;
  }
  const int anchors = side / kHeadStride;
  const std::vector<const Label*> owners = AssignAnchors(crop.labels, anchors);
  CellStates complete{};
  for (int state = 0; state < kStateCount; ++state)
    complete[state] = crop.complete[Index(ClassOfState(state, crop.immune_marker))];
  const std::vector<int> states = StatesOf(architecture);
  const size_t channels = kTargetStates + 2 * states.size();
  const size_t start = targets.size();
  targets.resize(start + channels * owners.size());
  for (int i = 0; i < std::ssize(owners); ++i) {
    const Point anchor = AnchorAt(i / anchors, i % anchors);
    Target target =
        TargetOf(owners[i], anchor, states, crop.IsAnnotatedAt(anchor) ? complete : CellStates{});
    if (!crop.in_twin.empty() &&
        crop.in_twin.at<uint8_t>(cvFloor(anchor.y), cvFloor(anchor.x)) != 0)
      target[kTargetInTwin] = 1;
    for (size_t c = 0; c < channels; ++c) {
      targets[start + c * owners.size() + i] = static_cast<float>(target[c]);
    }
  }
}

}  // namespace cdscore
