#include "cdscore/train/detection_loss.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/smooth_l1_loss.h>

#include "cdscore/train/anchor_targets.h"

namespace cdscore {

at::Tensor DetectionLoss(const at::Tensor& output, const Batch& batch) {
  constexpr double kTiny = 1e-6;
  const at::Tensor targets =
      at::from_blob(const_cast<float*>(batch.targets.data()),
                    {batch.count, kTargetChannels, output.size(2), output.size(3)}, at::kFloat)
          .to(output.device());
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
      at::from_blob(const_cast<float*>(batch.targets.data()),
                    {batch.count, logits.size(1), kAnchorTargets}, at::kFloat)
          .to(logits.device());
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

}  // namespace cdscore
