#pragma once

#include <opencv2/core.hpp>
#include <string_view>

namespace cdscore {

// A tile of an Aperio slide: a bare codestream of three 8-bit components.
struct Jpeg2000Tile {
  std::string_view bytes;
  cv::Size size;
  bool is_ycbcr = false;  // else RGB
};

// RGB, smaller by `shrink`: a power of two that divides the tile's sides. The finest wavelet bands
// are then never decoded. Throws an Error that names no file.
cv::Mat DecodeJpeg2000(const Jpeg2000Tile& tile, int shrink);

}  // namespace cdscore
