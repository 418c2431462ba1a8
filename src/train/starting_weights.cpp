#include "cdscore/train/starting_weights.h"

#include <unistd.h>

#include "cdscore/core/random.h"
#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/io/program.h"

#include <algorithm>

namespace cdscore {
namespace {

std::string FromEnvironment(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace

NamedWeights RandomWeights(const Architecture& architecture, int seed) {
  Random random{seed};
  NamedWeights weights;
  for (const Layer* layer : architecture.WeightedLayers()) {
    const auto fill = [&](const char* part, float value) -> std::vector<float>& {
      return (weights[layer->name + part] = {{layer->out_channels},
                                             std::vector(layer->out_channels, value)})
          .values;
    };
    const int fan_in = layer->in_channels * layer->kernel * layer->kernel;
    const double variance = !layer->prior.empty()               ? 0.05
                            : layer->relu && !layer->normalised ? 2
                                                                : 1;
    Weights& kernel = weights[layer->name + ".weight"] = {layer->WeightShape()};
    for (int i = 0; i < fan_in * layer->out_channels; ++i) {
      kernel.values.push_back(static_cast<float>(random.Normal(std::sqrt(variance / fan_in))));
    }
    std::ranges::copy(layer->prior, fill(".bias", 0).begin());
    if (!layer->normalised) continue;
    fill(".gain", layer->residual >= 0 && layer->group == ParameterGroup::kBackbone ? 0.3F : 1);
    fill(".mean", 0);
    fill(".variance", 1);
  }
  return weights;
}

void LoadBackbone(const Architecture& architecture, std::string_view file, const fs::path& name,
                  NamedWeights& weights) {
  try {
    const Safetensors given = Safetensors::Parse(file);
    const auto take = [&](const std::string& ours, const std::string& theirs,
                          const std::vector<int64_t>& shape) {
      const auto found = given.tensors.find(theirs);
      if (found == given.tensors.end() || found->second.shape != shape)
        throw Error("it has no fitting " + theirs);
      weights[ours] = found->second;
    };
    for (const auto& [tensor, shape] : architecture.frozen)
      take(tensor, given.tensors.contains(tensor) ? tensor : "segformer." + tensor, shape);
    for (const Layer* layer : architecture.WeightedLayers()) {
      if (layer->group != ParameterGroup::kBackbone) continue;
      take(layer->name + ".weight", layer->name + ".weight", layer->WeightShape());
      if (given.metadata.contains("architecture")) {  // its normalisation is folded in
        take(layer->name + ".bias", layer->name + ".bias", {layer->out_channels});
        for (const char* part : {".gain", ".mean", ".variance"}) weights.erase(layer->name + part);
        continue;
      }
      const std::string norm =
          ReplaceAll(ReplaceAll(layer->name, "conv", "bn"), "downsample.0", "downsample.1");
      for (const auto& [ours, theirs] : {std::pair(".gain", ".weight"),
                                         {".bias", ".bias"},
                                         {".mean", ".running_mean"},
                                         {".variance", ".running_var"}})
        take(layer->name + ours, norm + theirs, {layer->out_channels});
    }
  } catch (const Error& error) {
    throw Error(
        name,
        Format("is not this architecture's backbone: {}; give the model.safetensors that fits it",
               error.what()));
  }
}

void InheritLayers(const Architecture& architecture, const Model& parent, NamedWeights& weights) {
  for (const Layer* layer : architecture.WeightedLayers()) {
    if (layer == &architecture.layers.back()) continue;
    for (const char* part : {".weight", ".bias"})
      weights[layer->name + part] = parent.weights.at(layer->name + part);
    // The parent's normalisation is folded in.
    for (const char* part : {".gain", ".mean", ".variance"}) weights.erase(layer->name + part);
  }
}

fs::path FetchFromHuggingFace(const std::string& repository) {
  const fs::path cache =
      FromEnvironment("XDG_CACHE_HOME", FromEnvironment("HOME", ".") + "/.cache");
  fs::path file = cache / "cdscore" / (ReplaceAll(repository, "/", "--") + ".safetensors");
  if (fs::exists(file)) return file;
  const std::string url = FromEnvironment("HF_ENDPOINT", "https://huggingface.co") + "/" +
                          repository + "/resolve/main/model.safetensors";
  LogInfo("fetching " + url);
  const std::string partial = file.string() + "." + std::to_string(getpid());
  try {
    RunProgram({"curl", "--fail", "--silent", "--show-error", "--location", "--create-dirs",
                "--output", partial, "--url", url},
               "install it");
  } catch (const Error& error) {
    fs::remove(partial);
    throw Error(url,
                std::string(error.what()) + "; fetch it yourself, and give it as --backbone-file");
  }
  fs::rename(partial, file);
  return file;
}

}  // namespace cdscore
