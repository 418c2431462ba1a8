#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/random.h"
#include "cdscore/slide/decoder.h"

namespace cdscore {

inline constexpr int kLargestTexture = 512;

// How far, in pixels, a texture stays alike: not at all, 1, 2.5 and 14.
enum class Grain : uint8_t { kWhite, kFine, kMedium, kBroad };

// Smooth noise with mean 0 and deviation 1, as floats. It is shared: do not write to it.
cv::Mat Texture(Grain grain, cv::Size size, Random& random);

}  // namespace cdscore
