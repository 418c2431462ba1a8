#pragma once

#include "cdscore/nn/torch_support.h"
#include "cdscore/train/learner.h"

namespace cdscore {

// Updates state[name] from the sum of `parts` gradients. The moments live beside it, as
// <name>.first and <name>.second. `updates` counts this one too.
void Optimize(TensorMap& state, const std::string& name, const at::Tensor& gradient_sum, int parts,
              const at::Tensor& updates, double rate, const Learner::StepSettings& settings);

}  // namespace cdscore
