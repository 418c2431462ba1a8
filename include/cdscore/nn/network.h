#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/core/class_set.h"
#include "cdscore/core/units.h"

namespace cdscore {

// The groups of layers that can learn at different rates.
enum class ParameterGroup : uint8_t { kBackbone, kPyramid, kHead };

// A convolution, plus a residual if it has one, then a ReLU if it has one. Layers refer to earlier
// layers by index, and those of one name share their weights.
struct Layer {
  static constexpr int kImage = -1;
  static constexpr int kNone = -2;
  // The other two stand in for all of the above. A transformer stage never learns.
  enum Operation : uint8_t { kConvolution, kMaxPool, kTransformerStage };

  std::string name;
  int input = kImage;
  int in_channels = 3;
  int out_channels = 0;
  int kernel = 3;
  int stride = 1;
  bool padded = true;
  int residual = kNone;  // in int8 no later layer may read it, because it is added to in place
  bool upsample_residual = false;
  bool relu = true;
  bool normalised = true;  // while it trains
  Operation operation = kConvolution;
  ParameterGroup group = ParameterGroup::kBackbone;
  // Of an output, which is a layer that no other reads: the bias that its first channels start at.
  std::vector<float> prior;

  int Padding() const { return padded ? kernel / 2 : 0; }
  std::vector<int64_t> WeightShape() const { return {out_channels, in_channels, kernel, kernel}; }
};

using Network = std::vector<Layer>;
using TensorShapes = std::map<std::string, std::vector<int64_t>>;

// Returns the new layer's index. A layer that names no channels keeps those of its input.
int Add(Network& network, Layer layer);

// How a compact network names a cell.
enum class CellHead : uint8_t {
  // One of the classes, by a softmax.
  kClasses,
  // Two separate answers: is it stained, and is it epithelial? The marker then gives the class.
  kStainAndLineage,
};

// One description serves training and both runtimes.
struct Architecture {
  enum Kind : uint8_t {
    // A residual backbone down to stride 16, a feature pyramid back up to stride 4, and one output
    // with a single anchor; see HeadChannel.
    kCompact,
    // Wilm et al.: ResNet-18, and for each of kPyramidStrides an output of class logits and one of
    // boxes; see anchors.h.
    kRetinaNet,
    // Aprupe et al.: for each patch of kPatchSide, kPatchStride apart, the logit of a stained cell
    // at its centre.
    kLikelihood,
    // A logit for each square of kUnetStride.
    kUnet,
  };

  std::string name;
  Kind kind = kCompact;
  Network layers;
  // What a new model starts with.
  Mpp mpp;
  Microns suppression_radius{3.2};
  // With an ImageNet backbone it takes ImageNet's colours, and runs in float32 only.
  bool imagenet = false;
  // What a tile needs, and can bear, to give the same result as its neighbours.
  int min_margin = 32;
  int largest_tile = 4096;
  TensorShapes frozen;  // the tensors of its transformer stages
  CellHead head = CellHead::kClasses;
  ClassSet classes;
  bool maps_epithelium = false;  // a U-Net that tells it from stroma, on any stain

  // Each set of a convolution's weights once.
  std::vector<const Layer*> WeightedLayers() const;
};

std::vector<std::string> ArchitectureNames();
// With its usual classes. Throws for a name that it does not know.
const Architecture& ArchitectureNamed(const std::string& name);
// Throws too if it cannot have these classes. Only `compact` can have any.
const Architecture& ArchitectureNamed(const std::string& name, const ClassSet& classes);

// The other networks' input is (255 - RGB) * kInputScale, so that zero padding looks like glass.
inline constexpr double kInputScale = 1.0 / 64;

// The compact head has one anchor for each square of this many pixels, and these channels at each.
inline constexpr int kHeadStride = 4;
enum HeadChannel : uint8_t {
  kPresence = 0,     // the logit of P(cell)
  kOffset = 1,       // x and y, from the anchor to the cell's centre, in strides
  kLogSize = 3,      // width and height, over kAnchorSide
  kClassLogits = 5,  // with CellHead::kClasses, of P(class | cell)
  kStained = 5,      // otherwise the logit of P(stained | cell)
  kEpithelial = 6,   // and that of P(epithelial | cell)
  kMaxHeadChannels = kClassLogits + kMaxClasses,
};
inline constexpr double kAnchorSide = 14;

inline constexpr int kPatchSide = 46;
inline constexpr int kPatchStride = 4;
inline constexpr int kUnetStride = 2;

}  // namespace cdscore
