#pragma once

#include "cdscore/slide/decoder.h"

namespace cdscore {

// Speeds up OpenSlide's decoder of an NDPI file. A level is one JPEG whose restart markers cut it
// into strips 8 px high, and OpenSlide sets up a decoder for each strip. This joins the strips of
// an area into one JPEG instead. Whatever it does not expect in the file is left to OpenSlide.
std::unique_ptr<Decoder> AccelerateNdpi(const fs::path& path, std::unique_ptr<Decoder> openslide);

}  // namespace cdscore
