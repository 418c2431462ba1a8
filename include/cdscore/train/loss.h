#pragma once

#include <vector>

#include "cdscore/nn/torch_support.h"
#include "cdscore/train/targets.h"

namespace cdscore {

// If there are `parent_outputs`, they are the target for the classes that the labels leave
// unmarked.
at::Tensor Loss(const Architecture& architecture, const std::vector<at::Tensor>& outputs,
                const std::vector<at::Tensor>& parent_outputs, const Batch& batch);

}  // namespace cdscore
