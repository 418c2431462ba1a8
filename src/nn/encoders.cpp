#include "cdscore/nn/encoders.h"

#include <span>

namespace cdscore {
namespace {

int AddResNetBlock(Network& network, const std::string& name, int input, int width, int stride,
                   bool bottleneck) {
  const int channels = bottleneck ? 4 * width : width;
  const int shortcut = channels == network[input].out_channels
                           ? input
                           : Add(network, {.name = name + ".downsample.0",
                                           .input = input,
                                           .out_channels = channels,
                                           .kernel = 1,
                                           .stride = stride,
                                           .relu = false});
  if (!bottleneck) {
    const int inner =
        Add(network,
            {.name = name + ".conv1", .input = input, .out_channels = width, .stride = stride});
    return Add(network, {.name = name + ".conv2", .input = inner, .residual = shortcut});
  }
  int top =
      Add(network, {.name = name + ".conv1", .input = input, .out_channels = width, .kernel = 1});
  top = Add(network, {.name = name + ".conv2", .input = top, .stride = stride});
  return Add(network, {.name = name + ".conv3",
                       .input = top,
                       .out_channels = channels,
                       .kernel = 1,
                       .residual = shortcut});
}

}  // namespace

std::vector<int> AddCompactEncoder(Network& network) {
  std::vector<int> ends = {Add(network, {.name = "stem", .out_channels = 16, .stride = 2})};
  // A stage at stride 32 would see past the margin of a tile, and call more tumor along its border.
  for (const int channels : {32, 64, 128}) {
    const std::string name = "stage" + std::to_string(ends.size() - 1);
    const int down =
        Add(network,
            {.name = name + ".down", .input = ends.back(), .out_channels = channels, .stride = 2});
    const int inner = Add(network, {.name = name + ".inner", .input = down});
    ends.push_back(Add(network, {.name = name + ".outer", .input = inner, .residual = down}));
  }
  return ends;
}

std::vector<int> AddResNet(Network& network, int depth) {
  const std::array blocks = depth == 18 ? std::array{2, 2, 2, 2} : std::array{3, 4, 6, 3};
  std::vector<int> ends = {
      Add(network, {.name = "conv1", .out_channels = 64, .kernel = 7, .stride = 2})};
  int top = Add(network,
                {.name = "maxpool", .input = ends[0], .stride = 2, .operation = Layer::kMaxPool});
  for (int stage = 1; stage <= 4; ++stage) {
    for (int block = 0; block < blocks.at(stage - 1); ++block) {
      top = AddResNetBlock(network, "layer" + std::to_string(stage) + "." + std::to_string(block),
                           top, 32 << stage, stage > 1 && block == 0 ? 2 : 1, depth != 18);
    }
    ends.push_back(top);
  }
  return ends;
}

std::vector<int> AddMixTransformer(Network& network) {
  std::vector<int> ends = {
      Add(network,
          {.name = "stem", .out_channels = 16, .stride = 2, .group = ParameterGroup::kPyramid})};
  int top = Layer::kImage;
  for (const MixStage& stage : kMixStages) {
    const bool first = top == Layer::kImage;
    top = Add(network, {.name = std::to_string(ends.size() - 1),
                        .input = top,
                        .out_channels = stage.channels,
                        .kernel = first ? 7 : 3,
                        .stride = first ? 4 : 2,
                        .operation = Layer::kTransformerStage});
    ends.push_back(top);
  }
  return ends;
}

TensorShapes MixTransformerTensors() {
  TensorShapes shapes;
  const auto add = [&](const std::string& name, const std::vector<int64_t>& shape) {
    shapes["encoder." + name + ".weight"] = shape;
    shapes["encoder." + name + ".bias"] = {shape[0]};
  };
  Network stages;
  AddMixTransformer(stages);
  for (const Layer& layer : std::span(stages).subspan(1)) {
    const int64_t width = layer.out_channels;
    const int64_t reduction = kMixStages.at(std::stoi(layer.name)).reduction;
    add("patch_embeddings." + layer.name + ".proj", layer.WeightShape());
    add("patch_embeddings." + layer.name + ".layer_norm", {width});
    add("layer_norm." + layer.name, {width});
    for (int number = 0; number < kMixBlocks; ++number) {
      const std::string block = "block." + layer.name + "." + std::to_string(number) + ".";
      for (const char* norm : {"layer_norm_1", "layer_norm_2"}) add(block + norm, {width});
      for (const char* linear : {"self.query", "self.key", "self.value", "output.dense"})
        add(block + "attention." + linear, {width, width});
      if (reduction > 1) {
        add(block + "attention.self.sr", {width, width, reduction, reduction});
        add(block + "attention.self.layer_norm", {width});
      }
      add(block + "mlp.dense1", {4 * width, width});
      add(block + "mlp.dwconv.dwconv", {4 * width, 1, 3, 3});
      add(block + "mlp.dense2", {width, 4 * width});
    }
  }
  return shapes;
}

}  // namespace cdscore
