#pragma once

#include <optional>
#include <string>

#include "cdscore/nodes/node_recipe.h"
#include "cdscore/train/training_start.h"

namespace cdscore {

// All that `train` is told.
struct TrainingSettings {
  Recipe recipe;
  TrainingStart start;
  ModelName teacher{"ihc"};
  NodeRecipe nodes;
  std::string device = "cpu";
  bool find_rate = false;

  void Declare(Options& options);
};

struct TrainingPlan {
  TrainingRun run;  // without its checkpoint
  std::optional<Model> teacher;
  Json origin;  // the files that it starts from, with their hashes
};

// Fills in what the settings leave open. Throws if they do not go together.
TrainingPlan PlanTraining(TrainingSettings& settings);

}  // namespace cdscore
