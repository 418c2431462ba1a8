#pragma once

// What the runtimes and the trainer share. Only nn/ and train/ include this: it brings LibTorch.

#include <ATen/core/Tensor.h>

#include <functional>

#include "cdscore/nn/runtime.h"

namespace cdscore {

// Weights beyond this saturate on CPUs without VNNI, and silently give other results.
inline constexpr int kLargestInt8Weight = 63;

using TensorMap = std::map<std::string, at::Tensor>;

at::Tensor ToTensor(const Weights& weights);
Weights ToWeights(const at::Tensor& tensor);

// The int8 step of each output channel, shaped to divide `weight`.
at::Tensor WeightSteps(const at::Tensor& weight);

// Views `count` images that follow each other in memory, as NCHW bytes stored channels-last.
at::Tensor ToTensor(InvertedImage first, int count = 1);
// Those bytes as the architecture takes them in floating point.
at::Tensor ToInput(const Architecture& architecture, const at::Tensor& bytes, at::ScalarType type);
std::vector<HeadMaps> ToHeadMaps(const std::vector<at::Tensor>& outputs);

// Throws if `name` is "cuda" and there is none.
at::Device DeviceNamed(const std::string& name);

// Keeps LibTorch from starting threads of its own under the calling thread.
void UseOneTorchThread();

// Computes a layer that has weights from its input and its residual, which may be undefined.
using LayerFunction =
    std::function<at::Tensor(size_t index, const at::Tensor& input, const at::Tensor& residual)>;

using LayerObserver = std::function<void(size_t index, const at::Tensor& output)>;

// Runs the layers in order, dropping each activation after its last use. Returns the outputs.
// `frozen` holds the tensors of any transformer stages.
std::vector<at::Tensor> Forward(const Network& network, const at::Tensor& image,
                                const LayerFunction& compute, const TensorMap& frozen = {},
                                const LayerObserver& observe = {});

at::Tensor Convolve(const Layer& layer, const at::Tensor& input, const at::Tensor& weight,
                    const at::Tensor& bias);
// Adds the residual and applies the ReLU, in place.
at::Tensor Activate(const Layer& layer, at::Tensor convolved, const at::Tensor& residual);

}  // namespace cdscore
