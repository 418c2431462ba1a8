#include <c10/core/InferenceMode.h>

#include <algorithm>

#include "cdscore/nn/torch_support.h"

namespace cdscore {
namespace {

class FloatRuntime : public Runtime {
 public:
  FloatRuntime(const Model& model, at::Device device)
      : network_(BuildNetwork(model.architecture)), device_(device) {
    UseOneTorchThread();
    for (const Layer& layer : network_) {
      weights_.push_back(ToTensor(model.weights.at(layer.name + ".weight"))
                             .to(device)
                             .contiguous(at::MemoryFormat::ChannelsLast));
      biases_.push_back(ToTensor(model.weights.at(layer.name + ".bias")).to(device));
    }
  }

  HeadMaps Run(InvertedImage image) const override {
    return Observe(image, [](size_t, const at::Tensor&) {});
  }

  // Also shows each layer's output to `observe`.
  HeadMaps Observe(InvertedImage image,
                   const std::function<void(size_t, const at::Tensor&)>& observe) const {
    UseOneTorchThread();
    const c10::InferenceMode no_gradients;
    const at::Tensor input = ToTensor(image).to(device_).to(at::kFloat).mul_(kInputScale);
    return ToHeadMaps(
        Forward(network_, input, [&](size_t i, const at::Tensor& x, const at::Tensor& residual) {
          at::Tensor output =
              Activate(network_[i], Convolve(network_[i], x, weights_[i], biases_[i]), residual);
          observe(i, output);
          return output;
        }));
  }

 private:
  Network network_;
  at::Device device_;
  std::vector<at::Tensor> weights_;
  std::vector<at::Tensor> biases_;
};

}  // namespace

std::unique_ptr<Runtime> MakeFloatRuntime(const Model& model, const std::string& device) {
  return std::make_unique<FloatRuntime>(model, DeviceNamed(device));
}

void CalibrateRanges(Model& model, std::span<const InvertedImage> images) {
  // The very largest activations are rare, and would cost all the others their precision.
  constexpr double kShareOfImagesUnclipped = 0.98;
  const Network network = BuildNetwork(model.architecture);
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
    std::ranges::sort(peaks[i]);
    model.weights[network[i].name + ".range"] = {{1}, {std::max(peaks[i].at(rank), 1e-3F)}};
  }
}

}  // namespace cdscore
