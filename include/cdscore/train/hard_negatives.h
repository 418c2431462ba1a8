#pragma once

#include "cdscore/nn/model.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

// Labels as negative each cell that the model finds on a training image where no immune cell is.
// Returns their number.
size_t AddHardNegatives(const Model& model, std::vector<TrainingSource>& sources,
                        const std::string& device);

}  // namespace cdscore
