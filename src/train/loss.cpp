#include "cdscore/train/loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/smooth_l1_loss.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>

#include "cdscore/train/anchor_targets.h"

namespace cdscore {

namespace {

constexpr double kTiny = 1e-6;

at::Tensor TargetsOf(const Batch& batch, at::IntArrayRef shape, const at::Tensor& output) {
  return at::from_blob(const_cast<float*>(batch.targets.data()), shape, at::kFloat)
      .to(output.device());
}

// P(state | cell) for each of StatesOf(), from a head's last channels.
at::Tensor StateShares(const at::Tensor& logits, CellHead head) {
  if (head == CellHead::kClasses) return logits.softmax(1);
  const std::vector<at::Tensor> answers = logits.sigmoid().split(1, 1);
  const at::Tensor& stained = answers[0];
  const at::Tensor& epithelial = answers[1];
  return at::cat({stained * (1 - epithelial), (1 - stained) * epithelial,
                  (1 - stained) * (1 - epithelial), stained * epithelial},
                 1);
}

// How far twins disagree on the number of cells in each class. Labels alone let a network count
// more tumor in a finer scan, and more T cells in a darker one.
at::Tensor TwinLoss(const at::Tensor& presence, const at::Tensor& shares, const at::Tensor& in_twin,
                    const ClassSet& classes) {
  constexpr double kCountWeight = 60;
  constexpr double kZoomWeight = 20;
  constexpr double kFewCells = 4;
  const int64_t pairs = presence.size(0) / 2;
  const at::Tensor fixed = presence.detach();
  const at::Tensor is_peak = (fixed == at::max_pool2d(fixed, 3, 1, 1)) * (fixed > 0.1) * in_twin;
  // By pair and twin.
  const auto sum_at_peaks = [&](const at::Tensor& values) {
    return (values * is_peak).sum({1, 2, 3}).narrow(0, 0, 2 * pairs).view({pairs, 2});
  };
  const auto passes = [](const at::Tensor& score, double usual_threshold) {
    return (10 * (score - usual_threshold)).sigmoid();
  };
  const auto difference = [](const at::Tensor& values) {
    return values.select(1, 0) - values.select(1, 1);
  };
  const auto disagreement = [&](const at::Tensor& is_counted) {
    const at::Tensor counts = sum_at_peaks(is_counted);
    return difference(counts).square() / (counts.sum(1) + kFewCells);
  };
  if (!classes.IsBuiltIn()) {
    std::vector<at::Tensor> by_class;
    for (const at::Tensor& share : shares.split(1, 1))
      by_class.push_back(disagreement(passes(presence * share, 0.5)));
    return kCountWeight * at::stack(by_class).mean(0).sum();
  }
  const at::Tensor tumor = shares.narrow(1, Index(CellClass::kTumor), 1);
  const at::Tensor unstained = tumor + shares.narrow(1, Index(CellClass::kOther), 1);
  const at::Tensor epithelial = tumor / (unstained + kTiny);
  const at::Tensor is_unstained = passes(presence * unstained, 0.45);
  const at::Tensor of_counts = disagreement(passes(presence * (1 - unstained), 0.53)) +
                               0.4 * disagreement(is_unstained * passes(epithelial, 0.5)) +
                               0.25 * disagreement(is_unstained);

  // Tumor nuclei are large, so the labels reward calling the enlarged twin's cells tumor. This
  // takes a part of that reward back; all of it would blind the network to size.
  const at::Tensor shared_area = in_twin.sum({1, 2, 3}).narrow(0, 0, 2 * pairs).view({pairs, 2});
  const at::Tensor log_zoom_ratio = difference((shared_area + 1).log()) / 2;
  const at::Tensor cells = sum_at_peaks(is_unstained.detach());
  const at::Tensor tumor_share = sum_at_peaks(is_unstained.detach() * epithelial) / (cells + 1);
  const at::Tensor of_zoom = cells.amin(1) * log_zoom_ratio * difference(tumor_share);
  return (kCountWeight * of_counts + kZoomWeight * of_zoom).sum();
}

// The divergence of `chances` from the parent's, which is zero where they are the same.
at::Tensor Drift(const at::Tensor& chances, const at::Tensor& parent_chances) {
  constexpr double kWeight = 40;
  const auto cross_entropy = [&](const at::Tensor& said) {
    return -(parent_chances * (said + kTiny).log() +
             (1 - parent_chances) * (1 + kTiny - said).log());
  };
  return kWeight * (cross_entropy(chances) - cross_entropy(parent_chances));
}

// P(a cell in that state) for each of StatesOf().
at::Tensor StateChances(const at::Tensor& output, CellHead head) {
  const at::Tensor logits = output.to(at::kFloat).contiguous();
  return logits.narrow(1, kPresence, 1).sigmoid() *
         StateShares(logits.slice(1, kClassLogits), head);
}

// A focal loss on presence, L1 on place and size, and cross-entropy on the allowed states.
at::Tensor DetectionLoss(const at::Tensor& output, const at::Tensor& parent_output,
                         const Architecture& architecture, const Batch& batch) {
  const CellHead head = architecture.head;
  const std::vector<int> states = StatesOf(architecture);
  const int64_t count = std::ssize(states);
  const at::Tensor targets = TargetsOf(
      batch, {batch.count, kTargetStates + 2 * count, output.size(2), output.size(3)}, output);
  const at::Tensor counted = targets.narrow(1, kTargetStates + count, count);
  const std::vector<at::Tensor> said =
      output.to(at::kFloat)
          .contiguous()
          .split_with_sizes({1, 2, 2, output.size(1) - kClassLogits}, 1);
  const at::Tensor wanted = targets.narrow(1, kTargetPresence, 1);
  const at::Tensor allowed = targets.narrow(1, kTargetStates, count);
  const at::Tensor shares = StateShares(said[3], head);
  const auto share_of = [&](const at::Tensor& classes) { return (shares * classes).sum(1, true); };

  // The chance of a cell of a class that would have been labelled here.
  const at::Tensor chance = said[0].sigmoid() * share_of(counted);
  const at::Tensor cross_entropy =
      -(wanted * (chance + kTiny).log() + (1 - wanted) * (1 + kTiny - chance).log());
  const at::Tensor focus = (chance.detach() - wanted).abs() + 0.05;
  // Cells of the scored class are few, and they are what users count.
  const auto scored = std::ranges::find(states, Index(architecture.classes.Scored()));
  const at::Tensor emphasis = 1 + allowed.narrow(1, scored - states.begin(), 1);

  const auto distance = [&](const at::Tensor& value, int channel) {
    return (value - targets.narrow(1, channel, 2)).abs().sum(1, true);
  };
  const at::Tensor at_cells =
      0.5 * distance(said[1], kTargetOffset) +
      0.5 * distance(said[2], kTargetLogSize) * targets.narrow(1, kTargetHasSize, 1) -
      (share_of(allowed) + kTiny).log();
  const at::Tensor from_labels = (2 * cross_entropy * focus * emphasis + at_cells * wanted).sum();
  const at::Tensor from_twins = TwinLoss(said[0].sigmoid(), shares,
                                         targets.narrow(1, kTargetInTwin, 1), architecture.classes);
  at::Tensor sum = from_labels + from_twins;
  if (parent_output.defined()) {
    const at::Tensor unmarked = 1 - counted;
    sum = sum +
          (Drift(StateChances(output, head), StateChances(parent_output, head)) * unmarked).sum();
  }
  return sum / (wanted.sum() + batch.count);
}

// A focal loss on the classes, and smooth L1 on the boxes.
at::Tensor AnchorLoss(const std::vector<at::Tensor>& outputs,
                      const std::vector<at::Tensor>& parent_outputs, const Batch& batch) {
  constexpr double kAlpha = 0.25;
  const auto by_anchor = [&](const std::vector<at::Tensor>& maps, size_t first, int64_t values) {
    std::vector<at::Tensor> levels;
    for (size_t i = first; i < maps.size(); i += 2)
      levels.push_back(maps[i].permute({0, 2, 3, 1}).reshape({batch.count, -1, values}));
    return at::cat(levels, 1).to(at::kFloat);
  };
  const at::Tensor logits = by_anchor(outputs, 0, kBuiltInClassCount);
  const at::Tensor targets =
      TargetsOf(batch, {batch.count, logits.size(1), kAnchorTargets}, logits);
  const at::Tensor wanted = targets.narrow(2, kAnchorIsClass, kBuiltInClassCount).contiguous();
  const at::Tensor has_box = targets.narrow(2, kAnchorHasBox, 1);
  const at::Tensor focus = (logits.detach().sigmoid() - wanted).square() *
                           (1 - kAlpha + (2 * kAlpha - 1) * wanted) *
                           targets.narrow(2, kAnchorCounted, kBuiltInClassCount);
  const at::Tensor classes =
      at::binary_cross_entropy_with_logits(logits, wanted, focus, {}, at::Reduction::Sum);
  const at::Tensor boxes =
      (at::smooth_l1_loss(by_anchor(outputs, 1, 4), targets.narrow(2, kAnchorBox, 4),
                          at::Reduction::None) *
       has_box)
          .sum() /
      4;
  at::Tensor sum = classes + boxes;
  if (!parent_outputs.empty()) {
    const at::Tensor unmarked = 1 - targets.narrow(2, kAnchorCounted, kBuiltInClassCount);
    const at::Tensor parent_chances = by_anchor(parent_outputs, 0, kBuiltInClassCount).sigmoid();
    sum = sum + kAlpha * (Drift(logits.sigmoid(), parent_chances) * unmarked).sum();
  }
  return sum / has_box.sum().clamp_min(1);
}

// Cross-entropy and, for its share, one less the Dice coefficient of the whole batch.
at::Tensor MapLoss(const at::Tensor& output, const Batch& batch, double dice_share) {
  const at::Tensor logits = output.to(at::kFloat).contiguous();
  const at::Tensor targets =
      TargetsOf(batch, {batch.count, 2, logits.size(2), logits.size(3)}, logits);
  const at::Tensor wanted = targets.narrow(1, 0, 1).contiguous();
  const at::Tensor weight = targets.narrow(1, 1, 1).contiguous();
  const at::Tensor cross_entropy =
      at::binary_cross_entropy_with_logits(logits, wanted, weight, {}, at::Reduction::Sum) /
      weight.sum().clamp_min(1);
  const at::Tensor said = logits.sigmoid() * weight;
  const at::Tensor dice =
      (2 * (said * wanted).sum() + 1) / (said.sum() + (wanted * weight).sum() + 1);
  return (1 - dice_share) * cross_entropy + dice_share * (1 - dice);
}

}  // namespace

at::Tensor Loss(const Architecture& architecture, const std::vector<at::Tensor>& outputs,
                const std::vector<at::Tensor>& parent_outputs, const Batch& batch) {
  const Architecture::Kind kind = architecture.kind;
  if (kind == Architecture::kCompact) {
    return DetectionLoss(outputs[0], parent_outputs.empty() ? at::Tensor() : parent_outputs[0],
                         architecture, batch);
  }
  if (kind == Architecture::kRetinaNet) return AnchorLoss(outputs, parent_outputs, batch);
  return MapLoss(outputs[0], batch,
                 kind == Architecture::kUnet && !architecture.maps_epithelium ? 0.3 : 0);
}

}  // namespace cdscore
