#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/error.h"
#include "cdscore/core/units.h"

namespace cdscore {

enum class TiffCompression : uint8_t { kJpeg, kLossless };

// A tiled pyramid that states its resolution, which OpenSlide and QuPath open.
void WriteTiff(const fs::path& path, const cv::Mat& rgb, Mpp mpp, TiffCompression compression);

}  // namespace cdscore
