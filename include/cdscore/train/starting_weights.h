#pragma once

#include <string>
#include <string_view>

#include "cdscore/core/error.h"
#include "cdscore/nn/model.h"

namespace cdscore {

// For a Learner: with the batch normalisation that a model's weights no longer have.
NamedWeights RandomWeights(const Architecture& architecture, int seed);

// Replaces the backbone by that in a safetensors file: timm's, Hugging Face's SegFormer, or a model
// of ours. `name` is the file to blame.
void LoadBackbone(const Architecture& architecture, std::string_view file, const fs::path& name,
                  NamedWeights& weights);

// Replaces every layer but the output by that of `parent`, which differs only in its head.
void InheritLayers(const Architecture& architecture, const Model& parent, NamedWeights& weights);

// The weights of a Hugging Face model such as timm/resnet18.a1_in1k, fetched with curl into the
// user's cache the first time.
fs::path FetchFromHuggingFace(const std::string& repository);

}  // namespace cdscore
