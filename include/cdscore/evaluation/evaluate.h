#pragma once

#include "cdscore/evaluation/evaluation_settings.h"
#include "cdscore/io/output.h"

namespace cdscore {

// Measures predictions against the truth, and stores the figures with their report.
Outcome Evaluate(const EvaluationSettings& settings, const Output& output);

}  // namespace cdscore
