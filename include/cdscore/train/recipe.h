#pragma once

#include "cdscore/dataset/dataset.h"

namespace cdscore {

// One data set of a training run.
struct SourceSettings {
  fs::path path;
  LabelSettings labels;
  std::optional<Mpp> mpp;
  double share = 1;
  bool restain = false;
  std::optional<int> count;
  std::optional<std::string> self_label_as;
  std::vector<std::string> validation_groups;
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
  double weight_decay = 0.05;
  int seed = 0;
  std::optional<Microns> suppression_radius;
  std::map<std::string, double> thresholds;
  std::string terms;

  void Declare(Options& options);
};

// The schedule for a recipe that gives none.
std::vector<Phase> DefaultPhases(bool fine_tuning, bool compact);

}  // namespace cdscore
