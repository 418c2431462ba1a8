#include "cdscore/slide/tiff_writer.h"

#include <tiffio.h>

#include <opencv2/imgproc.hpp>

namespace cdscore {
namespace {

constexpr int kTileSide = 256;

bool WriteLevel(TIFF* tiff, const cv::Mat& rgb, Mpp mpp, bool reduced, bool jpeg) {
  for (const auto [tag, value] : std::initializer_list<std::pair<uint32_t, int>>{
           {TIFFTAG_SUBFILETYPE, reduced ? FILETYPE_REDUCEDIMAGE : 0},
           {TIFFTAG_IMAGEWIDTH, rgb.cols},
           {TIFFTAG_IMAGELENGTH, rgb.rows},
           {TIFFTAG_TILEWIDTH, kTileSide},
           {TIFFTAG_TILELENGTH, kTileSide},
           {TIFFTAG_BITSPERSAMPLE, 8},
           {TIFFTAG_SAMPLESPERPIXEL, 3},
           {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
           {TIFFTAG_COMPRESSION, jpeg ? COMPRESSION_JPEG : COMPRESSION_ADOBE_DEFLATE},
           {TIFFTAG_PHOTOMETRIC, jpeg ? PHOTOMETRIC_YCBCR : PHOTOMETRIC_RGB},
           {jpeg ? TIFFTAG_JPEGQUALITY : TIFFTAG_ZIPQUALITY, jpeg ? 90 : 1},
           {jpeg ? TIFFTAG_JPEGCOLORMODE : TIFFTAG_PREDICTOR,
            jpeg ? JPEGCOLORMODE_RGB : PREDICTOR_HORIZONTAL},
           {TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER}}) {
    TIFFSetField(tiff, tag, value);
  }
  TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1e4 / mpp.value);
  TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1e4 / mpp.value);
  cv::Mat tile;
  for (int y = 0; y < rgb.rows; y += kTileSide) {
    for (int x = 0; x < rgb.cols; x += kTileSide) {
      const cv::Mat part = rgb(cv::Rect(x, y, kTileSide, kTileSide) & cv::Rect({}, rgb.size()));
      cv::copyMakeBorder(part, tile, 0, kTileSide - part.rows, 0, kTileSide - part.cols,
                         cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
      if (TIFFWriteTile(tiff, tile.data, x, y, 0, 0) < 0) return false;
    }
  }
  return TIFFWriteDirectory(tiff) != 0;
}

}  // namespace

void WriteTiff(const fs::path& path, const cv::Mat& rgb, Mpp mpp, TiffCompression compression) {
  constexpr int kLargestTopLevel = 2500;
  TIFFSetErrorHandler(nullptr);
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "w"), TIFFClose);
  cv::Mat level = rgb;
  for (double scale = 1;; scale *= 4) {
    if (!tiff || !WriteLevel(tiff.get(), level, {mpp.value * scale}, scale > 1,
                             compression == TiffCompression::kJpeg)) {
      throw Error(path, "cannot be written; free some space or choose another --out");
    }
    if (std::max(level.cols, level.rows) <= kLargestTopLevel ||
        std::min(level.cols, level.rows) < 4)
      return;
    const cv::Size size = level.size() / 4;
    cv::resize(level(cv::Rect({}, size * 4)), level, size, 0, 0, cv::INTER_AREA);
  }
}

}  // namespace cdscore
