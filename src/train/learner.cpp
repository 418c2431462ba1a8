#include "cdscore/train/learner.h"

#include <ATen/TensorOperators.h>
#include <ATen/cpu/Utils.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/zeros.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "cdscore/train/loss.h"
#include "cdscore/train/optimizer.h"

namespace cdscore {
namespace {

// In the state a layer has a .weight and a .bias; while it is normalised also a .gain, and the
// running .mean and .variance.

constexpr double kEpsilon = 1e-5;
constexpr double kMomentum = 0.02;
constexpr const char* kUpdates = "updates";
constexpr const char* kQuantized = "quantized";

at::Tensor OnInt8Grid(const at::Tensor& weight) {
  const at::Tensor steps = WeightSteps(weight);
  return weight.div(steps).round_().mul_(steps);
}

TensorMap Folded(const Architecture& architecture, const TensorMap& state) {
  TensorMap folded;
  for (const auto& [name, shape] : architecture.frozen) folded[name] = state.at(name);
  for (const Layer* weighted : architecture.WeightedLayers()) {
    const Layer& layer = *weighted;
    at::Tensor weight = state.at(layer.name + ".weight");
    at::Tensor bias = state.at(layer.name + ".bias");
    if (state.contains(layer.name + ".gain")) {
      const at::Tensor scale =
          state.at(layer.name + ".gain") / (state.at(layer.name + ".variance") + kEpsilon).sqrt();
      weight = weight * scale.view({-1, 1, 1, 1});
      bias = bias - state.at(layer.name + ".mean") * scale;
    }
    folded[layer.name + ".weight"] = weight;
    folded[layer.name + ".bias"] = bias;
  }
  return folded;
}

NamedWeights ToNamedWeights(const TensorMap& tensors) {
  NamedWeights weights;
  for (const auto& [name, tensor] : tensors) weights[name] = ToWeights(tensor);
  return weights;
}

double RateOf(const Layer& layer, const Learner::StepSettings& settings) {
  return settings.rates.at(static_cast<size_t>(layer.group));
}

// What one thread learnt from one part of a batch.
struct Gradients {
  double loss = 0;
  TensorMap gradients;
  TensorMap statistics;
};

}  // namespace

struct Learner::Tensors {
  const Architecture& architecture;
  at::Device device;
  TensorMap state;
  TensorMap parent;

  std::vector<at::Tensor> ParentOutputs(const at::Tensor& images) const;
  Gradients Learn(const Batch& batch, const StepSettings& settings) const;
  void Update(const TensorMap& gradients, int parts, const StepSettings& settings);
};

std::vector<at::Tensor> Learner::Tensors::ParentOutputs(const at::Tensor& images) const {
  if (parent.empty()) return {};
  const auto compute = [&](size_t index, const at::Tensor& input, const at::Tensor& residual) {
    const Layer& layer = architecture.layers[index];
    const at::Tensor convolved =
        Convolve(layer, input, parent.at(layer.name + ".weight"), parent.at(layer.name + ".bias"));
    return Activate(layer, convolved, residual);
  };
  return Forward(architecture.layers, ToInput(architecture, images, at::kFloat), compute);
}

Gradients Learner::Tensors::Learn(const Batch& batch, const StepSettings& settings) const {
  UseOneTorchThread();
  const at::ScalarType type =
      device.is_cpu() && at::cpu::is_avx512_bf16_supported() ? at::kBFloat16 : at::kFloat;
  const bool quantized = state.contains(kQuantized);
  // A plain mean at first, or a short run would end with the made-up starting statistics.
  const double momentum = std::max(kMomentum, 1 / (1 + state.at(kUpdates).item<double>()));
  Gradients result;
  TensorMap leaves;
  const auto compute = [&](size_t index, const at::Tensor& input, const at::Tensor& residual) {
    const Layer& layer = architecture.layers[index];
    // The gradient at the rounded weights updates the exact ones.
    const auto leaf = [&](const std::string& part, at::ScalarType as) {
      if (leaves.contains(layer.name + part)) return leaves.at(layer.name + part);
      const at::Tensor& exact = state.at(layer.name + part);
      at::Tensor value = (quantized && exact.dim() > 1 ? OnInt8Grid(exact) : exact).to(as).detach();
      if (RateOf(layer, settings) > 0) leaves[layer.name + part] = value.requires_grad_();
      return value;
    };
    const auto running = [&](const std::string& part) {
      return result.statistics[layer.name + part] = state.at(layer.name + part).clone();
    };
    const at::Tensor weight = leaf(".weight", type);
    if (!state.contains(layer.name + ".gain")) {
      return Activate(layer, Convolve(layer, input, weight, leaf(".bias", type)), residual);
    }
    return Activate(
        layer,
        at::batch_norm(Convolve(layer, input, weight, {}), leaf(".gain", at::kFloat),
                       leaf(".bias", at::kFloat), running(".mean"), running(".variance"),
                       /*training=*/true, momentum, kEpsilon, /*cudnn_enabled=*/true),
        residual);
  };
  const at::Tensor images = ToTensor({batch.inverted.data(), batch.side, batch.side}, batch.count);
  const std::vector<at::Tensor> outputs =
      Forward(architecture.layers, ToInput(architecture, images.to(device), type), compute, state);
  const at::Tensor loss = Loss(architecture, outputs, ParentOutputs(images.to(device)), batch);
  loss.backward();
  result.loss = loss.item<double>();
  for (const auto& [name, leaf] : leaves)
    result.gradients[name] = leaf.grad().to(at::kFloat).contiguous();
  return result;
}

void Learner::Tensors::Update(const TensorMap& gradients, int parts, const StepSettings& settings) {
  const at::Tensor updates = state.at(kUpdates).add_(1);
  for (const Layer* layer : architecture.WeightedLayers()) {
    const double rate = RateOf(*layer, settings);
    for (const char* part : {".weight", ".gain", ".bias"}) {
      const std::string name = layer->name + part;
      if (gradients.contains(name))
        Optimize(state, name, gradients.at(name), parts, updates, rate, settings);
    }
  }
}

Learner::Learner(const Architecture& architecture, const NamedWeights& state,
                 const std::string& device)
    : tensors_(std::make_unique<Tensors>(architecture, DeviceNamed(device))) {
  UseOneTorchThread();
  for (const auto& [name, weights] : state)
    tensors_->state[name] = ToTensor(weights).to(tensors_->device);
}

Learner::~Learner() = default;

void Learner::KeepCloseTo(const NamedWeights& parent) {
  for (const auto& [name, weights] : parent)
    tensors_->parent[name] = ToTensor(weights).to(tensors_->device);
}

void Learner::StartPhase(bool quantized) {
  auto& [architecture, device, state, parent] = *tensors_;
  std::erase_if(state, [](const auto& entry) {
    return entry.first.ends_with(".first") || entry.first.ends_with(".second") ||
           entry.first == kQuantized;
  });
  if (quantized) state = Folded(architecture, state);
  state[kUpdates] = at::zeros({1}, device);
  if (quantized) state[kQuantized] = at::zeros({1}, device);
}

double Learner::Step(int parts, const std::function<Batch(int part)>& make,
                     const StepSettings& settings) {
  std::vector<Gradients> results(parts);
  tbb::parallel_for(0, parts,
                    [&](int part) { results[part] = tensors_->Learn(make(part), settings); });

  Gradients& sum = results[0];
  for (int part = 1; part < parts; ++part) {
    sum.loss += results[part].loss;
    for (auto& [name, value] : sum.gradients) value += results[part].gradients.at(name);
    for (auto& [name, value] : sum.statistics) value += results[part].statistics.at(name);
  }
  for (const auto& [name, value] : sum.statistics) tensors_->state[name] = value / parts;
  tensors_->Update(sum.gradients, parts, settings);
  return sum.loss / parts;
}

NamedWeights Learner::FoldedWeights() const {
  TensorMap folded = Folded(tensors_->architecture, tensors_->state);
  for (auto& [name, value] : folded) {
    if (value.dim() > 1 && tensors_->state.contains(kQuantized)) value = OnInt8Grid(value);
  }
  return ToNamedWeights(folded);
}

NamedWeights Learner::State() const { return ToNamedWeights(tensors_->state); }

}  // namespace cdscore
