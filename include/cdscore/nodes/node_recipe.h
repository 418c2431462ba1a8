#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/nodes/node_labels.h"
#include "cdscore/nodes/node_training.h"

namespace cdscore {

// What `train` needs for a node model, besides the U-Net's recipe.
struct NodeRecipe {
  NodeLabelSettings labels;
  std::optional<int> composed;
  std::vector<std::string> left_out;
  BoosterGrid grid;

  void Declare(Options& options);

  // Reads the train and val splits. The test split is never opened.
  NodeData Load(const Recipe& recipe) const;
};

}  // namespace cdscore
