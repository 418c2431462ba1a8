#pragma once

#include <cstdint>

namespace cdscore {

// What a `stain` method says of a pixel, as the grey value in its mask. A positive mask ORed with
// kNegativePixel is a mask of labels.
inline constexpr uint8_t kNotAnalysedPixel = 0;
inline constexpr uint8_t kBackgroundPixel = 85;  // in the tissue, and neither brown nor blue
inline constexpr uint8_t kNegativePixel = 170;
inline constexpr uint8_t kPositivePixel = 255;

}  // namespace cdscore
