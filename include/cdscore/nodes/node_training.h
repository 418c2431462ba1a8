#pragma once

#include <string>
#include <vector>

#include "cdscore/nodes/compose.h"
#include "cdscore/nodes/scorer_training.h"
#include "cdscore/result/training_record.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

// The slides that a node model learns from.
struct NodeData {
  std::string name;
  std::vector<OutlinedOverview> train;
  std::vector<OutlinedOverview> validation;
  double smallest_node_mm2 = 0;  // on the training slides
  // So many are composed for the U-Net, as many again for the trees, and half as many for the band.
  int composed = 0;
  int seed = 0;
};

// Throws unless there are nodes to learn from, and slides with and without to set the band on.
void RequireEnough(const NodeData& data, const fs::path& manifest);

// The windows of the real and the composed slides.
TrainingSource UnetSource(const NodeData& data);

// Gives a trained U-Net its scorer. Returns the record of the search, the band and the figures on
// the slides that set it.
ScorerSearch AddScorer(Model& model, const NodeData& data, const BoosterGrid& grid,
                       const std::string& device);

}  // namespace cdscore
