#pragma once

#include <opencv2/core.hpp>
#include <optional>

#include "cdscore/core/error.h"

namespace cdscore {

// Of a PNG, in 16 bits.
cv::Mat ReadMaskValues(const fs::path& path);

// A PNG that marks pixels, as 0 and 255. Marked is `value` or, without one, the only value besides
// 0.
cv::Mat ReadTruthMask(const fs::path& path, std::optional<int> value);

// Throws unless the mask has the size of its image.
void RequireMaskFits(const fs::path& path, const cv::Mat& mask, cv::Size image);

}  // namespace cdscore
