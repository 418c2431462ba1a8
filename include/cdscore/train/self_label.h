#pragma once

#include "cdscore/nn/runtime.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

// Gives the source's images that came without cells the model's own labels. Where an image has a
// count of N, the N likeliest immune cells are immune and no others are.
void SelfLabel(TrainingSource& source, const Runtime& runtime, Microns suppression_radius);

}  // namespace cdscore
