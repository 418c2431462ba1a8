#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>

#include "cdscore/nn/torch_support.h"

namespace cdscore {
namespace {

class FloatRuntime : public Runtime {
 public:
  FloatRuntime(const Model& model, at::Device device)
      : architecture_(model.Design()), device_(device) {
    UseOneTorchThread();
    for (const auto& [name, shape] : architecture_.frozen)
      frozen_[name] = ToTensor(model.weights.at(name)).to(device);
    for (const Layer* layer : architecture_.WeightedLayers()) {
      weights_[layer->name] = {ToTensor(model.weights.at(layer->name + ".weight"))
                                   .to(device)
                                   .contiguous(at::MemoryFormat::ChannelsLast),
                               ToTensor(model.weights.at(layer->name + ".bias")).to(device)};
    }
  }

  std::vector<HeadMaps> Run(InvertedImage image) const override { return Observe(image, {}); }

  // Also shows each layer's output to `observe`.
  std::vector<HeadMaps> Observe(InvertedImage image, const LayerObserver& observe) const {
    UseOneTorchThread();
    const c10::InferenceMode no_gradients;
    const auto compute = [&](size_t i, const at::Tensor& input, const at::Tensor& residual) {
      const Layer& layer = architecture_.layers[i];
      const auto& [weight, bias] = weights_.at(layer.name);
      return Activate(layer, Convolve(layer, input, weight, bias), residual);
    };
    return ToHeadMaps(Forward(architecture_.layers,
                              ToInput(architecture_, ToTensor(image).to(device_), at::kFloat),
                              compute, frozen_, observe));
  }

 private:
  const Architecture& architecture_;
  at::Device device_;
  TensorMap frozen_;
  std::map<std::string, std::pair<at::Tensor, at::Tensor>> weights_;
};

}  // namespace

std::unique_ptr<Runtime> MakeFloatRuntime(const Model& model, const std::string& device) {
  return std::make_unique<FloatRuntime>(model, DeviceNamed(device));
}

Weights ActivationOf(const Model& model, const std::string& layer, InvertedImage image) {
  Weights activation;
  FloatRuntime(model, at::kCPU).Observe(image, [&](size_t i, const at::Tensor& output) {
    if (model.Design().layers[i].name == layer) activation = ToWeights(output[0]);
  });
  return activation;
}

void CalibrateRanges(Model& model, std::span<const InvertedImage> images) {
  // The very largest activations are rare, and would cost all the others their precision.
  constexpr double kShareOfImagesUnclipped = 0.98;
  const Network& network = model.Design().layers;
  const FloatRuntime runtime(model, at::kCPU);
  std::vector<std::vector<float>> peaks(network.size());
  for (const InvertedImage image : images) {
    runtime.Observe(image, [&](size_t i, const at::Tensor& output) {
      peaks[i].push_back(output.amax().item<float>());
    });
  }
  const auto rank =
      static_cast<size_t>(kShareOfImagesUnclipped * static_cast<double>(images.size()));
  for (size_t i = 0; i < network.size(); ++i) {
    if (network[i].operation != Layer::kConvolution) continue;
    std::ranges::sort(peaks[i]);
    model.weights[network[i].name + ".range"] = {{1}, {std::max(peaks[i].at(rank), 1e-3F)}};
  }
}

}  // namespace cdscore
