#include "cdscore/image/tiled_tiff.h"

namespace cdscore {

TiffHandle OpenOwnTiff(const fs::path& path, const char* mode) {
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  return {TIFFOpen(path.c_str(), mode), TIFFClose};
}

void StartTiledImage(TIFF* tiff, cv::Size size, int tile_side, Mpp mpp, TiffTags own) {
  const TiffTags common = {
      {TIFFTAG_IMAGEWIDTH, size.width}, {TIFFTAG_IMAGELENGTH, size.height},
      {TIFFTAG_TILEWIDTH, tile_side},   {TIFFTAG_TILELENGTH, tile_side},
      {TIFFTAG_BITSPERSAMPLE, 8},       {TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER}};
  for (const TiffTags tags : {common, own}) {
    for (const auto [tag, value] : tags) TIFFSetField(tiff, tag, value);
  }
  for (const uint32_t tag : {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION})
    TIFFSetField(tiff, tag, 1e4 / mpp.value);
}

Error UnwritableTiff(const fs::path& path) {
  return {path, "cannot be written; free some space or choose another --out"};
}

}  // namespace cdscore
