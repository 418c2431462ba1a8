#pragma once

#include "cdscore/nn/torch_support.h"
#include "cdscore/train/targets.h"

namespace cdscore {

// A focal loss on presence, L1 on place and size, and cross-entropy on the allowed classes.
at::Tensor DetectionLoss(const at::Tensor& output, const Batch& batch);

}  // namespace cdscore
