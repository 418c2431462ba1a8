#pragma once

#include "cdscore/slide/decoder.h"

namespace cdscore {

// OpenSlide's name for the file's format, or "" if it does not know it.
std::string OpenSlideVendor(const fs::path& path);

OpenedSlide OpenWithOpenSlide(const fs::path& path);

}  // namespace cdscore
