#pragma once

#include <opencv2/core.hpp>
#include <string_view>

namespace cdscore {

// A tile of a TIFF: a bare codestream, or one in a JP2 container.
struct Jpeg2000Tile {
  std::string_view bytes;
  cv::Size size;  // at most
  bool is_ycbcr = false;
  bool tagged_ycbcr = false;  // which holds unless the stream transforms its colours itself
  int type = CV_8UC3;         // one or three channels, of 8 or 16 bits
};

// Grey or RGB, smaller by `shrink`, a power of two. The finest wavelet bands are then never
// decoded. Throws an Error that names no file.
cv::Mat DecodeJpeg2000(const Jpeg2000Tile& tile, int shrink);

}  // namespace cdscore
