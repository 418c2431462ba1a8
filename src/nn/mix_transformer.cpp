#include "cdscore/nn/mix_transformer.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include "cdscore/nn/encoders.h"

namespace cdscore {
namespace {

// Its layers take and give tensors of image, row, column and channel.
struct Module {
  const TensorMap& tensors;
  std::string name;

  Module operator[](const std::string& part) const { return {tensors, name + "." + part}; }
  const at::Tensor& Weight() const { return tensors.at(name + ".weight"); }
  const at::Tensor& Bias() const { return tensors.at(name + ".bias"); }

  at::Tensor Linear(const at::Tensor& x) const { return at::linear(x, Weight(), Bias()); }
  at::Tensor Norm(const at::Tensor& x) const {
    return at::layer_norm(x, {x.size(3)}, Weight(), Bias());
  }
  at::Tensor Convolve(const at::Tensor& x, int64_t stride, int64_t padding,
                      int64_t groups = 1) const {
    return at::conv2d(x.permute({0, 3, 1, 2}), Weight(), Bias(), stride, padding, 1, groups)
        .permute({0, 2, 3, 1});
  }
};

at::Tensor Attend(const Module& attention, const MixStage& stage, const at::Tensor& x) {
  const Module self = attention["self"];
  const at::Tensor reduced =
      stage.reduction > 1 ? self["layer_norm"].Norm(self["sr"].Convolve(x, stage.reduction, 0)) : x;
  const auto by_head = [&](const char* name, const at::Tensor& from) {
    return self[name]
        .Linear(from)
        .reshape({x.size(0), -1, stage.heads, stage.channels / stage.heads})
        .transpose(1, 2);
  };
  const at::Tensor attended = at::scaled_dot_product_attention(
      by_head("query", x), by_head("key", reduced), by_head("value", reduced));
  return attention["output.dense"].Linear(attended.transpose(1, 2).reshape(x.sizes()));
}

at::Tensor FeedForward(const Module& mlp, const at::Tensor& x) {
  const at::Tensor wide = mlp["dense1"].Linear(x);
  return mlp["dense2"].Linear(at::gelu(mlp["dwconv.dwconv"].Convolve(wide, 1, 1, wide.size(3))));
}

}  // namespace

at::Tensor RunMixStage(const Layer& layer, const at::Tensor& input, const TensorMap& tensors) {
  const Module encoder{tensors, "encoder"};
  const Module embedding = encoder["patch_embeddings"][layer.name];
  at::Tensor x = embedding["layer_norm"].Norm(embedding["proj"].Convolve(
      input.to(at::kFloat).permute({0, 2, 3, 1}), layer.stride, layer.Padding()));
  for (int number = 0; number < kMixBlocks; ++number) {
    const Module block = encoder["block"][layer.name][std::to_string(number)];
    x = x + Attend(block["attention"], kMixStages.at(std::stoi(layer.name)),
                   block["layer_norm_1"].Norm(x));
    x = x + FeedForward(block["mlp"], block["layer_norm_2"].Norm(x));
  }
  return encoder["layer_norm"][layer.name].Norm(x).permute({0, 3, 1, 2}).to(input.scalar_type());
}

}  // namespace cdscore
