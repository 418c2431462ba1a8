#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/cpu/Utils.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <memory>

#include "cdscore/nn/torch_support.h"

namespace cdscore {
namespace {

using Pair = std::vector<int64_t>;

c10::OperatorHandle OneDnn(const char* name, const char* overload = "") {
  return c10::Dispatcher::singleton().findSchemaOrThrow(name, overload);
}

at::Tensor Call(const c10::OperatorHandle& operation, std::vector<c10::IValue> arguments) {
  operation.callBoxed(arguments);
  return arguments[0].toTensor();
}

// Every activation follows a ReLU, so all are unsigned bytes with a zero point of 0.
class Int8Runtime : public Runtime {
 public:
  Int8Runtime(const Model& model, int usual_side) : network_(model.Design().layers) {
    UseOneTorchThread();
    const c10::OperatorHandle prepack = OneDnn("onednn::qconv_prepack");
    std::vector<int64_t> sides;
    for (const Layer& layer : network_) {
      const int64_t side = layer.input >= 0 ? sides[layer.input] : usual_side;
      sides.push_back((side + 2 * layer.Padding() - layer.kernel) / layer.stride + 1);
      if (layer.operation == Layer::kMaxPool) {
        packed_.push_back({.output_step = StepOf(layer.input)});
        continue;
      }
      const at::Tensor weight = ToTensor(model.weights.at(layer.name + ".weight"));
      const at::Tensor steps = WeightSteps(weight);
      Packed packed{{layer.stride, layer.stride},
                    {layer.Padding(), layer.Padding()},
                    steps.flatten(),
                    at::zeros({layer.out_channels}, at::kLong),
                    ToTensor(model.weights.at(layer.name + ".bias")),
                    model.weights.at(layer.name + ".range").values[0] / 255.0};
      packed.weight = Call(prepack, {weight.div(steps).round().to(at::kChar), packed.weight_steps,
                                     StepOf(layer.input), 0, packed.stride, packed.padding,
                                     Pair{1, 1}, 1, Pair{1, layer.in_channels, side, side}});
      packed_.push_back(std::move(packed));
    }
  }

  std::vector<HeadMaps> Run(InvertedImage image) const override {
    UseOneTorchThread();
    const c10::InferenceMode no_gradients;
    return ToHeadMaps(Forward(network_, ToTensor(image),
                              [&](size_t i, const at::Tensor& x, const at::Tensor& residual) {
                                return RunLayer(network_[i], packed_[i], x, residual);
                              }));
  }

 private:
  struct Packed {
    Pair stride;
    Pair padding;
    at::Tensor weight_steps;
    at::Tensor weight_zeros;
    at::Tensor bias;
    double output_step = 1;
    at::Tensor weight;
  };

  double StepOf(int layer) const { return layer >= 0 ? packed_[layer].output_step : kInputScale; }

  at::Tensor RunLayer(const Layer& layer, const Packed& packed, const at::Tensor& input,
                      const at::Tensor& residual) const {
    const c10::IValue none;
    const c10::List<std::optional<at::Scalar>> no_scalars;
    std::vector<c10::IValue> arguments = {input,         StepOf(layer.input), 0,
                                          packed.weight, packed.weight_steps, packed.weight_zeros};
    if (residual.defined()) arguments.emplace_back(residual);
    arguments.insert(arguments.end(), {packed.bias, packed.stride, packed.padding, Pair{1, 1}, 1});
    if (!layer.relu) {
      arguments.insert(arguments.end(), {1.0, 0, at::kFloat, "none", no_scalars, none});
      return Call(convolve_, std::move(arguments));
    }
    arguments.insert(arguments.end(), {packed.output_step, 0, none});
    if (!residual.defined()) {
      arguments.insert(arguments.end(), {"relu", no_scalars, none});
      return Call(convolve_, std::move(arguments));
    }
    arguments.insert(arguments.end(),
                     {StepOf(layer.residual), 0, "sum", 1.0, "relu", no_scalars, none});
    return Call(convolve_and_add_, std::move(arguments));
  }

  Network network_;
  std::vector<Packed> packed_;
  c10::OperatorHandle convolve_ = OneDnn("onednn::qconv_pointwise");
  c10::OperatorHandle convolve_and_add_ = OneDnn("onednn::qconv2d_pointwise", "binary");
};

}  // namespace

bool Int8IsAvailable() { return at::cpu::is_avx2_supported(); }

std::unique_ptr<Runtime> MakeInt8Runtime(const Model& model, int usual_side) {
  return std::make_unique<Int8Runtime>(model, usual_side);
}

}  // namespace cdscore
