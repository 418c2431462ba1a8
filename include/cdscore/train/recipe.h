#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/dataset/dataset.h"
#include "cdscore/nn/network.h"

namespace cdscore {

// One data set of a training run.
struct SourceSettings {
  fs::path path;
  LabelSettings labels;
  std::optional<Mpp> mpp;
  double share = 1;
  bool restain = false;
  bool brown_nuclei = false;
  std::optional<int> count;
  std::optional<std::string> self_label_as;
  std::vector<std::string> validation_groups;
  bool validates = true;
  std::string credit;

  void Declare(Options& options);
};

// A stretch of training with its own warm-up and cosine decay.
struct Phase {
  int steps = 1000;
  double learning_rate = 2e-3;
  double backbone_rate_share = 1;
  double pyramid_rate_share = 1;
  bool self_label = true;
  bool quantized = false;
  bool mine_negatives = false;

  void Declare(Options& options);
};

struct Recipe {
  std::string name = "custom";
  std::optional<std::string> stain;
  std::vector<SourceSettings> sources;
  std::vector<Phase> phases;
  int batch = 32;
  int crop = 128;
  int epoch_steps = 250;
  std::optional<int> patience;
  std::optional<std::string> optimizer;
  std::optional<double> weight_decay;
  int seed = 0;
  bool keep_unmarked = true;
  std::optional<Microns> suppression_radius;
  std::map<std::string, double> thresholds;
  std::string terms;

  void Declare(Options& options);
};

enum class StartingPoint : uint8_t {
  kScratch,
  kNewHead,  // a trained model's layers, under an output that has yet to learn
  kTrainedModel,
};

// Gives a recipe the schedule and optimiser that it leaves open.
void FillDefaults(Recipe& recipe, const Architecture& architecture, StartingPoint start);

}  // namespace cdscore
