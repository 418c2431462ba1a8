#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cdscore/core/cell.h"
#include "cdscore/core/class_set.h"
#include "cdscore/core/result_kind.h"
#include "cdscore/core/stain.h"
#include "cdscore/core/units.h"
#include "cdscore/nn/network.h"
#include "cdscore/nn/safetensors.h"

namespace cdscore {

// All that a model file holds.
struct Model {
  std::string name;
  std::string architecture = "compact";
  Stain stain = Stain::kIhc;
  Mpp mpp;
  Microns suppression_radius;  // a cell suppresses none beyond this
  PerClass<float> thresholds = FilledWith<PerClass<float>>(0.4F);
  std::string provenance = "{}";  // JSON: data, credits, schedule, validation figures

  // For each layer <name>.weight and <name>.bias, with normalisation folded in, and if it can run
  // in int8 <name>.range, the activation that int8 maps to 255.
  NamedWeights weights;
  std::string node_scorer;              // JSON; empty unless it finds lymph nodes
  std::optional<ClassSet> own_classes;  // unless they are the architecture's usual ones

  // Throws an Error that names no file.
  static Model Parse(std::string_view bytes);
  std::string Serialize() const;

  const Architecture& Design() const;
  const ClassSet& Classes() const { return Design().classes; }
  Architecture::Kind Kind() const { return Design().kind; }
  bool HasInt8() const { return !Design().imagenet; }
  // Whether its output is a map of the immune cells, and not a list of cells.
  bool GivesMap() const {
    return Kind() == Architecture::kLikelihood || Kind() == Architecture::kUnet;
  }
  ResultKind Purpose() const;
  // By class name, in the decimals that a file keeps.
  std::map<std::string, double> NamedThresholds() const;
  bool Accepts(const Cell& cell) const { return cell.score >= thresholds[Index(cell.type)]; }
};

// A model inside the executable.
struct BuiltinModel {
  std::string_view name;
  std::string_view bytes;
  std::string_view card;
};

std::span<const BuiltinModel> BuiltinModels();

}  // namespace cdscore
