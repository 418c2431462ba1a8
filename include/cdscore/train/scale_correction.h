#pragma once

#include "cdscore/nn/model.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

// Size tells tumor from other cells, and a network cannot know that a scan is a little finer or
// coarser than it expects. This finds the Model::tumor_odds_exponent that keeps the share of tumor
// cells the same when the training images that came without cells are enlarged and shrunk; on
// labelled ones the network is too sure. It gives nothing if they have too few of either class.
std::optional<double> FitTumorOddsExponent(const Model& model,
                                           const std::vector<TrainingSource>& sources,
                                           const std::string& device);

}  // namespace cdscore
