#pragma once

#include "cdscore/nn/torch_support.h"
#include "cdscore/train/targets.h"

namespace cdscore {

// The compact network's: a focal loss on presence, L1 on place and size, and cross-entropy on the
// allowed classes.
at::Tensor DetectionLoss(const at::Tensor& output, const Batch& batch);

// The published network's: a focal loss on the classes, and smooth L1 on the boxes.
at::Tensor AnchorLoss(const std::vector<at::Tensor>& outputs, const Batch& batch);

}  // namespace cdscore
