#include "cdscore/train/loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/smooth_l1_loss.h>

#include "cdscore/train/anchor_targets.h"

namespace cdscore {

namespace {

at::Tensor TargetsOf(const Batch& batch, at::IntArrayRef shape, const at::Tensor& output) {
  return at::from_blob(const_cast<float*>(batch.targets.data()), shape, at::kFloat)
      .to(output.device());
}

// A focal loss on presence, L1 on place and size, and cross-entropy on the allowed classes.
at::Tensor DetectionLoss(const at::Tensor& output, const Batch& batch) {
  constexpr double kTiny = 1e-6;
  const at::Tensor targets =
      TargetsOf(batch, {batch.count, kTargetChannels, output.size(2), output.size(3)}, output);
  const std::vector<at::Tensor> said =
      output.to(at::kFloat).contiguous().split_with_sizes({1, 2, 2, kClassCount}, 1);
  const at::Tensor wanted = targets.narrow(1, kTargetPresence, 1);
  const at::Tensor allowed = targets.narrow(1, kTargetAllowed, kClassCount);
  const at::Tensor shares = said[3].softmax(1);
  const auto share_of = [&](const at::Tensor& classes) { return (shares * classes).sum(1, true); };

  // The chance of a cell of a class that would have been labelled here.
  const at::Tensor chance =
      said[0].sigmoid() * share_of(targets.narrow(1, kTargetCounted, kClassCount));
  const at::Tensor cross_entropy =
      -(wanted * (chance + kTiny).log() + (1 - wanted) * (1 + kTiny - chance).log());
  const at::Tensor focus = (chance.detach() - wanted).abs() + 0.05;
  // Immune cells are few, and they are what users count.
  const at::Tensor emphasis = 1 + allowed.narrow(1, Index(CellClass::kImmune), 1);

  const auto distance = [&](const at::Tensor& value, int channel) {
    return (value - targets.narrow(1, channel, 2)).abs().sum(1, true);
  };
  const at::Tensor at_cells =
      0.5 * distance(said[1], kTargetOffset) +
      0.5 * distance(said[2], kTargetLogSize) * targets.narrow(1, kTargetHasSize, 1) -
      (share_of(allowed) + kTiny).log();
  return (2 * cross_entropy * focus * emphasis + at_cells * wanted).sum() /
         (wanted.sum() + batch.count);
}

// A focal loss on the classes, and smooth L1 on the boxes.
at::Tensor AnchorLoss(const std::vector<at::Tensor>& outputs, const Batch& batch) {
  constexpr double kAlpha = 0.25;
  const auto by_anchor = [&](size_t first, int64_t values) {
    std::vector<at::Tensor> levels;
    for (size_t i = first; i < outputs.size(); i += 2)
      levels.push_back(outputs[i].permute({0, 2, 3, 1}).reshape({batch.count, -1, values}));
    return at::cat(levels, 1).to(at::kFloat);
  };
  const at::Tensor logits = by_anchor(0, kClassCount);
  const at::Tensor targets =
      TargetsOf(batch, {batch.count, logits.size(1), kAnchorTargets}, logits);
  const at::Tensor wanted = targets.narrow(2, kAnchorIsClass, kClassCount).contiguous();
  const at::Tensor has_box = targets.narrow(2, kAnchorHasBox, 1);
  const at::Tensor focus = (logits.detach().sigmoid() - wanted).square() *
                           (1 - kAlpha + (2 * kAlpha - 1) * wanted) *
                           targets.narrow(2, kAnchorCounted, kClassCount);
  const at::Tensor classes =
      at::binary_cross_entropy_with_logits(logits, wanted, focus, {}, at::Reduction::Sum);
  const at::Tensor boxes =
      (at::smooth_l1_loss(by_anchor(1, 4), targets.narrow(2, kAnchorBox, 4), at::Reduction::None) *
       has_box)
          .sum() /
      4;
  return (classes + boxes) / has_box.sum().clamp_min(1);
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

at::Tensor Loss(Architecture::Kind kind, const std::vector<at::Tensor>& outputs,
                const Batch& batch) {
  if (kind == Architecture::kCompact) return DetectionLoss(outputs[0], batch);
  if (kind == Architecture::kPublished) return AnchorLoss(outputs, batch);
  return MapLoss(outputs[0], batch, kind == Architecture::kUnet ? 0.3 : 0);
}

}  // namespace cdscore
