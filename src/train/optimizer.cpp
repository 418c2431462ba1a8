#include "cdscore/train/optimizer.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/zeros_like.h>

namespace cdscore {
namespace {

constexpr double kFirstDecay = 0.9;

// Liu et al. 2020. Until the second moment can be trusted, it is SGD with momentum.
void RectifiedAdam(const at::Tensor& value, const at::Tensor& gradient, const at::Tensor& first,
                   const at::Tensor& second, double updates, double rate) {
  constexpr double kSecondDecay = 0.999;
  constexpr double kLongest = 2 / (1 - kSecondDecay) - 1;
  first.lerp_(gradient, 1 - kFirstDecay);
  second.lerp_(gradient.square(), 1 - kSecondDecay);
  const double step = rate / (1 - std::pow(kFirstDecay, updates));
  const double faded = std::pow(kSecondDecay, updates);
  const double length = kLongest - 2 * updates * faded / (1 - faded);
  if (length <= 5) {
    value.add_(first, -step);
    return;
  }
  const double rectified = std::sqrt((length - 4) * (length - 2) * kLongest * (1 - faded) /
                                     ((kLongest - 4) * (kLongest - 2) * length));
  value.addcdiv_(first, second.sqrt().add_(1e-8), -step * rectified);
}

}  // namespace

void Optimize(TensorMap& state, const std::string& name, const at::Tensor& gradient_sum, int parts,
              const at::Tensor& updates, double rate, const Learner::StepSettings& settings) {
  const at::Tensor& value = state.at(name);
  const auto moment = [&](const char* which) {
    at::Tensor& sum = state[name + which];
    if (!sum.defined()) sum = at::zeros_like(value);
    return sum;
  };
  const double decay = value.dim() > 1 ? settings.weight_decay : 0;
  if (settings.optimizer == "adamw") {
    // It ignores the gradients' scale, so their sum serves as well as their mean.
    at::_fused_adamw_({value}, {gradient_sum}, {moment(".first")}, {moment(".second")}, {},
                      {updates}, rate, kFirstDecay, 0.99, decay, 1e-8, /*amsgrad=*/false,
                      /*maximize=*/false);
    return;
  }
  const at::Tensor gradient = gradient_sum.div(parts).add_(value, decay);
  if (settings.optimizer == "radam") {
    RectifiedAdam(value, gradient, moment(".first"), moment(".second"), updates.item<double>(),
                  rate);
  } else {
    value.add_(gradient.add(moment(".first").mul_(kFirstDecay).add_(gradient), kFirstDecay), -rate);
  }
}

}  // namespace cdscore
