#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/result/training_record.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

struct TrainingRun {
  Recipe recipe;
  // Says what is to be trained. If it has weights they are fine-tuned.
  Model start;
  // The model that --from names. Under another head, `start` has no weights and inherits these.
  std::optional<Model> parent;
  // If it has none, the name and bytes of a file with a backbone to start from; may be empty.
  fs::path backbone_name;
  std::string backbone;
  std::string device = "cpu";
  // Written after each epoch, and resumed from if it holds the same `digest`.
  fs::path checkpoint;
  std::string digest;
};

struct TrainedModel {
  Model model;
  // When fine-tuning, the first entry is the model as it came.
  std::vector<Epoch> history;
  // Of the last phase, the epoch with the best validation mAP, or Dice, or patch accuracy.
  Epoch kept;
};

// The same run gives the same bits, whatever the number of threads and however often it is resumed.
TrainedModel Train(const TrainingRun& run, std::vector<TrainingSource>& sources);

// A learning-rate range test on the first phase: each rate from 1e-6 up, with the smoothed loss,
// until that explodes.
std::vector<Point> TestRates(const TrainingRun& run, std::vector<TrainingSource>& sources);

// The digest that a checkpoint holds.
std::string CheckpointDigest(const fs::path& checkpoint);

}  // namespace cdscore
