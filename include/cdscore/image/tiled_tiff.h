#pragma once

#include <tiffio.h>

#include <memory>
#include <opencv2/core.hpp>

#include "cdscore/core/error.h"
#include "cdscore/core/units.h"

namespace cdscore {

// What the TIFFs that we write have in common: slides, and masks.

using TiffHandle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

// Null on failure; libtiff prints nothing.
TiffHandle OpenOwnTiff(const fs::path& path, const char* mode);

using TiffTags = std::initializer_list<std::pair<uint32_t, int>>;

// Starts an image of 8-bit samples in square tiles. `own` are its further tags, set in their order.
void StartTiledImage(TIFF* tiff, cv::Size size, int tile_side, Mpp mpp, TiffTags own);

Error UnwritableTiff(const fs::path& path);

}  // namespace cdscore
