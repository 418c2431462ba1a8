#pragma once

#include "cdscore/dataset/sample.h"
#include "cdscore/nn/model.h"
#include "cdscore/train/recipe.h"

namespace cdscore {

// An image at about the model's resolution.
struct TrainingImage {
  Sample sample;
  Mpp mpp;
  Cells cells;  // as the data set gives them, in the sample's pixels
  std::optional<int> count;
  bool self_labelled = false;  // it came with no cells, so the model must find them
};

struct TrainingSource {
  SourceSettings settings;
  std::string name;
  std::vector<TrainingImage> train;
  std::vector<TrainingImage> validation;
};

// Loads the train and val splits. The test split is never opened.
TrainingSource LoadSource(const SourceSettings& settings, Mpp model_mpp);

// Identifies everything that was loaded, for telling whether a checkpoint belongs to it.
std::string Digest(const std::vector<TrainingSource>& sources);

}  // namespace cdscore
