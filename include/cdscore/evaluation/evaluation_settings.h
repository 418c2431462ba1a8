#pragma once

#include <optional>
#include <string>

#include "cdscore/analysis/area_settings.h"
#include "cdscore/analysis/model_settings.h"
#include "cdscore/evaluation/cell_files.h"
#include "cdscore/nodes/node_labels.h"

namespace cdscore {

struct EvaluationSettings {
  std::optional<fs::path> truth;
  std::optional<fs::path> predictions;
  std::optional<fs::path> dataset;
  std::optional<std::string> split;
  ComparisonSettings comparison;
  LabelSettings labels;
  NodeLabelSettings nodes;
  // These three make the predictions where none are given.
  ModelSettings models;
  std::optional<std::string> area_method;
  AreaSettings area;
  std::optional<fs::path> baseline;
  double tolerance = 0.01;

  void Declare(Options& options);
};

}  // namespace cdscore
