#pragma once

#include "cdscore/io/output.h"
#include "cdscore/study/training_settings.h"

namespace cdscore {

// Trains one model, and stores it with its report.
Outcome TrainModel(TrainingSettings settings, const Output& output);

}  // namespace cdscore
