#include "cdscore/nn/model.h"

#include <algorithm>
#include <cmath>

#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

// Only a model with classes of its own is of version 2, so earlier releases still run the others.
constexpr int kModelFormatVersion = 2;

const std::string& Entry(const Safetensors& file, const std::string& key) {
  const auto found = file.metadata.find(key);
  if (found == file.metadata.end()) throw Error("its metadata has no " + key);
  return found->second;
}

double NumberEntry(const Safetensors& file, const std::string& key, double low, double high) {
  const std::optional<double> value = ParseNumber(Entry(file, key));
  if (!value || *value < low || *value > high) throw Error(Format("its {} is out of range", key));
  return *value;
}

const Weights& RequireTensor(const NamedWeights& weights, const std::string& name,
                             const std::vector<int64_t>& shape) {
  const auto found = weights.find(name);
  if (found == weights.end() || found->second.shape != shape ||
      !std::ranges::all_of(found->second.values, [](float v) { return std::isfinite(v); })) {
    throw Error(Format("its tensor {} is missing or damaged", name));
  }
  return found->second;
}

}  // namespace

Model Model::Parse(std::string_view bytes) {
  Safetensors file = Safetensors::Parse(bytes);
  if (NumberEntry(file, "format_version", 1, 1e6) > kModelFormatVersion) {
    throw Error("a later cdscore wrote it");
  }
  Model model{Entry(file, "name"),
              Entry(file, "architecture"),
              StainNamed(Entry(file, "stain")),
              {NumberEntry(file, "mpp", kFinestMpp.value, kCoarsestMpp.value)},
              {NumberEntry(file, "suppression_radius_um", 0.5, 20)}};
  const ClassSet classes = ClassSet::Of(Split(Entry(file, "classes"), ','));
  if (classes != model.Classes()) model.own_classes = classes;
  for (const CellClass type : classes.Columns()) {
    const double threshold = NumberEntry(file, "threshold_" + classes.Name(type), 0, 1);
    model.thresholds[Index(type)] = static_cast<float>(threshold);
  }
  model.provenance = Entry(file, "provenance");
  model.node_scorer = file.metadata["node_scorer"];
  model.weights = std::move(file.tensors);
  for (const auto& [name, shape] : model.Design().frozen) RequireTensor(model.weights, name, shape);
  for (const Layer* layer : model.Design().WeightedLayers()) {
    RequireTensor(model.weights, layer->name + ".weight", layer->WeightShape());
    RequireTensor(model.weights, layer->name + ".bias", {layer->out_channels});
    if (model.HasInt8() &&
        RequireTensor(model.weights, layer->name + ".range", {1}).values[0] <= 0) {
      throw Error(Format("its layer {} has no range", layer->name));
    }
  }
  return model;
}

const Architecture& Model::Design() const {
  return own_classes ? ArchitectureNamed(architecture, *own_classes)
                     : ArchitectureNamed(architecture);
}

ResultKind Model::Purpose() const {
  if (Kind() != Architecture::kUnet) return ResultKind::kCells;
  return node_scorer.empty() ? ResultKind::kArea : ResultKind::kNodes;
}

std::map<std::string, double> Model::NamedThresholds() const {
  std::map<std::string, double> named;
  for (const CellClass type : Classes().Classes())
    named[Classes().Name(type)] = std::round(thresholds[Index(type)] * 1e4) / 1e4;
  return named;
}

std::string Model::Serialize() const {
  Safetensors file{{{"format_version", std::to_string(own_classes ? kModelFormatVersion : 1)},
                    {"name", name},
                    {"architecture", architecture},
                    {"classes", Join(Classes().Names(), ",")},
                    {"stain", Name(stain)},
                    {"mpp", FormatNumber(mpp.value, 6)},
                    {"suppression_radius_um", FormatNumber(suppression_radius.value, 6)},
                    {"provenance", provenance}},
                   weights};
  for (const CellClass type : Classes().Columns()) {
    file.metadata["threshold_" + Classes().Name(type)] = FormatNumber(thresholds[Index(type)], 4);
  }
  if (!node_scorer.empty()) file.metadata["node_scorer"] = node_scorer;
  return file.Serialize();
}

}  // namespace cdscore
