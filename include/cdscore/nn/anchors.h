#pragma once

#include <array>

#include "cdscore/core/geometry.h"

namespace cdscore {

// RetinaNet's anchors. Its outputs list them by level, row, column and shape.

inline constexpr std::array kPyramidStrides = {8, 16, 32, 64};
inline constexpr int kAnchorShapes = 15;

// A box is dropped when a stronger one covers more than this share of it.
inline constexpr double kRetinaNetOverlap = 0.4;

// Shapes are the ratios 0.5, 1 and 2 at each scale from 0.5 to 1.5 of four strides.
Box AnchorBox(int stride, int row, int column, int shape);

// A box as the network states it: its shift and the logarithm of its size, relative to an anchor.
using BoxCode = std::array<float, 4>;
BoxCode Encode(const Box& box, const Box& anchor);
Box Decode(const BoxCode& code, const Box& anchor);

}  // namespace cdscore
