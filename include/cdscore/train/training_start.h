#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/nn/model_files.h"
#include "cdscore/train/trainer.h"

namespace cdscore {

// What a training run starts from.
struct TrainingStart {
  std::optional<ModelName> from;
  std::optional<std::string> architecture;
  std::vector<std::string> classes;
  std::optional<std::string> backbone;
  std::optional<fs::path> backbone_file;
  bool nodes = false;

  void Declare(Options& options);

  // Sets the run's model and backbone, and `nodes` if --from is such a model. Returns what the new
  // model's provenance says of its start, with that file's hash.
  Json Resolve(TrainingRun& run);
};

}  // namespace cdscore
