#pragma once

#include "cdscore/nn/torch_support.h"

namespace cdscore {

// One stage of MiT-B1, in float32. `tensors` holds MixTransformerTensors().
at::Tensor RunMixStage(const Layer& layer, const at::Tensor& input, const TensorMap& tensors);

}  // namespace cdscore
