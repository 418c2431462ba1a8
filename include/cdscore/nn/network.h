#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cdscore {

// A network's input is (255 - RGB) * kInputScale, so that its zero padding looks like glass.
inline constexpr double kInputScale = 1.0 / 64;

// The head has one anchor for each square of this many pixels, and these channels at each.
inline constexpr int kHeadStride = 4;
enum HeadChannel : uint8_t {
  kPresence = 0,     // the logit of P(cell)
  kOffset = 1,       // x and y, from the anchor to the cell's centre, in strides
  kLogSize = 3,      // width and height, over kAnchorSide
  kClassLogits = 5,  // of P(class | cell)
  kHeadChannels = 8,
};
inline constexpr double kAnchorSide = 14;

// A convolution, plus a residual if it has one, then a ReLU unless it is the last layer.
// Layers refer to earlier layers by index.
struct Layer {
  static constexpr int kImage = -1;
  static constexpr int kNone = -2;

  std::string name;
  int input = kImage;
  int in_channels = 3;
  int out_channels = 0;
  int kernel = 3;
  int stride = 1;
  int residual = kNone;  // no later layer reads it: the int8 runtime adds in place
  bool upsample_residual = false;
  bool relu = true;
  bool backbone = true;

  std::vector<int64_t> WeightShape() const { return {out_channels, in_channels, kernel, kernel}; }
};

// One description serves training and both runtimes.
using Network = std::vector<Layer>;

// "compact": a residual backbone down to stride 16, a feature pyramid back up to stride 4, and a
// RetinaNet head. Throws for a name that it does not know.
Network BuildNetwork(const std::string& architecture);

}  // namespace cdscore
