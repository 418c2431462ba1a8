#pragma once

#include <optional>

#include "cdscore/slide/decoder.h"

namespace cdscore {

// Opens a scan of a TIFF file; see FindTiffScan(). Of a focus stack it takes the sharpest plane.
OpenedSlide OpenTiff(const fs::path& path, std::optional<int> scene = {});

}  // namespace cdscore
