#include "cdscore/nn/torch_support.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/upsample_nearest2d.h>
#include <torch/headeronly/version.h>

#include <memory>

#include "cdscore/core/error.h"
#include "cdscore/nn/mix_transformer.h"

namespace cdscore {
namespace {

at::Tensor MaxPool(const Layer& layer, const at::Tensor& input) {
  if (input.scalar_type() != at::kByte)
    return at::max_pool2d(input, layer.kernel, layer.stride, layer.Padding());
  // That also finds where each maximum is, which takes longer than the int8 convolutions.
  const auto halved = [](const at::Tensor& x, int dimension) {
    const int64_t even = x.size(dimension) / 2 * 2;
    return x.slice(dimension, 0, even, 2).maximum(x.slice(dimension, 1, even, 2));
  };
  return halved(halved(input, 2), 3);
}

}  // namespace

std::string TorchVersion() { return TORCH_VERSION; }

at::Tensor ToTensor(const Weights& weights) {
  return at::from_blob(const_cast<float*>(weights.values.data()), weights.shape, at::kFloat)
      .clone();
}

Weights ToWeights(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  const float* values = plain.const_data_ptr<float>();
  return {plain.sizes().vec(), {values, values + plain.numel()}};
}

at::Tensor WeightSteps(const at::Tensor& weight) {
  return weight.abs().amax({1, 2, 3}, /*keepdim=*/true).clamp_min(1e-8).div(kLargestInt8Weight);
}

at::Tensor ToTensor(InvertedImage first, int count) {
  return at::from_blob(const_cast<uint8_t*>(first.pixels), {count, first.height, first.width, 3},
                       at::kByte)
      .permute({0, 3, 1, 2});
}

at::Tensor ToInput(const Architecture& architecture, const at::Tensor& bytes, at::ScalarType type) {
  if (!architecture.imagenet) return bytes.to(type).mul_(kInputScale);
  const auto per_colour = [&](std::vector<float> values) {
    return ToTensor(Weights{{3, 1, 1}, std::move(values)}).to(bytes.device());
  };
  const at::Tensor rgb = bytes.to(at::kFloat).div_(-255).add_(1);
  // ImageNet's mean and deviation.
  return rgb.sub_(per_colour({0.485F, 0.456F, 0.406F}))
      .div_(per_colour({0.229F, 0.224F, 0.225F}))
      .to(type);
}

std::vector<HeadMaps> ToHeadMaps(const std::vector<at::Tensor>& outputs) {
  std::vector<HeadMaps> maps;
  for (const at::Tensor& output : outputs) {
    const auto plain =
        std::make_shared<at::Tensor>(output.permute({0, 2, 3, 1}).cpu().contiguous());
    const auto size = [&](int dimension) { return static_cast<int>(plain->size(dimension)); };
    maps.push_back({size(1), size(2), size(3), {plain, plain->data_ptr<float>()}});
  }
  return maps;
}

at::Device DeviceNamed(const std::string& name) {
  if (name != "cuda") return at::kCPU;
  if (!at::hasCUDA()) {
    throw Error(
        "--device cuda: this build or this machine has no CUDA; build with environment-cuda.yml, "
        "or use --device cpu");
  }
  // TF32 would round the reference path to 10 bits.
  at::globalContext().setAllowTF32CuDNN(false);
  return at::kCUDA;
}

bool IsBuiltWithCuda() { return at::Context::hasCUDART(); }

void RequireDevice(const std::string& name) { DeviceNamed(name); }

void UseOneTorchThread() {
  [[maybe_unused]] static const bool kSetOnce = (at::set_num_threads(1), true);
  [[maybe_unused]] thread_local const bool kSetForThread = (at::init_num_threads(), true);
}

std::vector<at::Tensor> Forward(const Network& network, const at::Tensor& image,
                                const LayerFunction& compute, const TensorMap& frozen,
                                const LayerObserver& observe) {
  std::vector<size_t> last_use(network.size(), network.size());
  for (size_t i = 0; i < network.size(); ++i) {
    for (const int source : {network[i].input, network[i].residual}) {
      if (source >= 0) last_use[source] = i;
    }
  }
  std::vector<at::Tensor> outputs(network.size());
  for (size_t i = 0; i < network.size(); ++i) {
    const Layer& layer = network[i];
    at::Tensor residual = layer.residual >= 0 ? outputs[layer.residual] : at::Tensor();
    if (residual.defined() && layer.upsample_residual) {
      residual = at::upsample_nearest2d(residual, {2 * residual.size(2), 2 * residual.size(3)});
    }
    const at::Tensor& input = layer.input >= 0 ? outputs[layer.input] : image;
    outputs[i] = layer.operation == Layer::kConvolution ? compute(i, input, residual)
                 : layer.operation == Layer::kMaxPool   ? MaxPool(layer, input)
                                                        : RunMixStage(layer, input, frozen);
    if (observe) observe(i, outputs[i]);
    for (const int source : {layer.input, layer.residual}) {
      if (source >= 0 && last_use[source] == i) outputs[source].reset();
    }
  }
  std::erase_if(outputs, [](const at::Tensor& output) { return !output.defined(); });
  return outputs;
}

at::Tensor Convolve(const Layer& layer, const at::Tensor& input, const at::Tensor& weight,
                    const at::Tensor& bias) {
  return at::conv2d(input, weight, bias, layer.stride, layer.Padding());
}

at::Tensor Activate(const Layer& layer, at::Tensor convolved, const at::Tensor& residual) {
  if (residual.defined()) convolved.add_(residual);
  if (layer.relu) convolved.relu_();
  return convolved;
}

}  // namespace cdscore
