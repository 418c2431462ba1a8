#pragma once

#include "cdscore/slide/decoder.h"

namespace cdscore {

// Opens a plain, pyramidal, OME or Aperio TIFF. JPEG and JPEG 2000 tiles go straight to their
// libraries, which can also shrink them for less than the cost of decoding. Gives nothing for a
// compression that only OpenSlide might know.
std::optional<OpenedSlide> OpenTiff(const fs::path& path);

}  // namespace cdscore
