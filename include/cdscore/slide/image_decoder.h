#pragma once

#include "cdscore/slide/decoder.h"

namespace cdscore {

// A slide whose pixels are all in memory.
OpenedSlide OpenPixels(cv::Mat rgb, const std::string& format);

// Opens a PNG or JPEG file; any other gives nothing.
std::optional<OpenedSlide> OpenImage(const fs::path& path);

}  // namespace cdscore
