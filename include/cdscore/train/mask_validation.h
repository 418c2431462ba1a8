#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/json.h"
#include "cdscore/nn/model.h"
#include "cdscore/result/training_record.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

// Validate() for a U-Net: the threshold is the one with the best object-level Dice on the
// validation masks, unless it is `fixed`.
Validation ValidateMasks(Model& model, const std::vector<TrainingSource>& sources,
                         std::optional<double> fixed, const std::string& device);

// The pixel accuracy of a map of epithelium, on each source's judged pixels.
Validation ValidateEpithelium(Model& model, const std::vector<TrainingSource>& sources,
                              const std::string& device);

}  // namespace cdscore
