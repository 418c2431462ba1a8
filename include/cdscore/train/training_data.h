#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/dataset/sample.h"
#include "cdscore/metrics/bootstrap.h"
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
  bool normalised = false;  // to one stain, as its slides will be
};

// Loads the train and val splits. The test split is never opened.
TrainingSource LoadSource(const SourceSettings& settings, const Model& model);

// Drops the data set's test split, and says for each other entry whether it validates.
std::vector<bool> SplitForTraining(Dataset& dataset, const SourceSettings& settings);

// Identifies everything that was loaded, for telling whether a checkpoint belongs to it.
std::string Digest(const std::vector<TrainingSource>& sources, const ClassSet& classes);

// Validation figures as they are recorded: to four decimals, and without the undefined ones.
NamedFigures RoundedFigures(const NamedFigures& figures);

}  // namespace cdscore
