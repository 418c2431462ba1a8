#pragma once

#include "cdscore/nn/torch_support.h"
#include "cdscore/train/targets.h"

namespace cdscore {

at::Tensor Loss(Architecture::Kind kind, const std::vector<at::Tensor>& outputs,
                const Batch& batch);

}  // namespace cdscore
