#pragma once

#include "cdscore/nn/network.h"

namespace cdscore {

// Each adds its layers, and returns the last at each stride, from stride 2 on.

std::vector<int> AddCompactEncoder(Network& network);
// Of depth 18 or 50, under timm's names.
std::vector<int> AddResNet(Network& network, int depth);
// SegFormer's MiT-B1. It starts at stride 4, so a convolution of our own serves stride 2.
std::vector<int> AddMixTransformer(Network& network);

struct MixStage {
  int channels;
  int heads;
  int reduction;  // of the grid that keys and values are taken on
};
inline constexpr std::array kMixStages = {MixStage{64, 1, 8}, MixStage{128, 2, 4},
                                          MixStage{320, 5, 2}, MixStage{512, 8, 1}};
inline constexpr int kMixBlocks = 2;
// Under the names that Hugging Face's SegformerModel saves.
TensorShapes MixTransformerTensors();

}  // namespace cdscore
