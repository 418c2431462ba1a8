#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "cdscore/core/units.h"

namespace cdscore {

// The groups of layers that can learn at different rates.
enum class Part : uint8_t { kBackbone, kPyramid, kHead };

// A convolution, plus a residual if it has one, then a ReLU if it has one. Layers refer to earlier
// layers by index, and those of one name share their weights.
struct Layer {
  static constexpr int kImage = -1;
  static constexpr int kNone = -2;

  std::string name;
  int input = kImage;
  int in_channels = 3;
  int out_channels = 0;
  int kernel = 3;
  int stride = 1;
  int residual = kNone;  // in int8 no later layer may read it, because it is added to in place
  bool upsample_residual = false;
  bool relu = true;
  bool normalised = true;  // while it trains
  bool pools = false;      // a max pooling instead, with no weights
  Part part = Part::kBackbone;
  // Of an output, which is a layer that no other reads: the bias that its first channels start at.
  std::vector<float> prior;

  std::vector<int64_t> WeightShape() const { return {out_channels, in_channels, kernel, kernel}; }
};

using Network = std::vector<Layer>;

// One description serves training and both runtimes.
struct Architecture {
  enum Kind : uint8_t {
    // A residual backbone down to stride 16, a feature pyramid back up to stride 4, and one output
    // with a single anchor; see HeadChannel.
    kCompact,
    // Wilm et al.: ResNet-18, and for each of kPyramidStrides an output of class logits and one of
    // boxes; see anchors.h. It runs in float32 only.
    kPublished,
  };

  Kind kind = kCompact;
  Network layers;
  // What a new model starts with.
  Mpp mpp;
  Microns suppression_radius;

  // Each set of weights once.
  std::vector<const Layer*> WeightedLayers() const;
};

inline constexpr std::array kArchitectureNames = {"compact", "retinanet-resnet18"};
// Throws for a name that it does not know.
const Architecture& ArchitectureNamed(const std::string& name);

// The compact network's input is (255 - RGB) * kInputScale, so that its zero padding looks like
// glass.
inline constexpr double kInputScale = 1.0 / 64;

// Its head has one anchor for each square of this many pixels, and these channels at each.
inline constexpr int kHeadStride = 4;
enum HeadChannel : uint8_t {
  kPresence = 0,     // the logit of P(cell)
  kOffset = 1,       // x and y, from the anchor to the cell's centre, in strides
  kLogSize = 3,      // width and height, over kAnchorSide
  kClassLogits = 5,  // of P(class | cell)
  kHeadChannels = 8,
};
inline constexpr double kAnchorSide = 14;

}  // namespace cdscore
