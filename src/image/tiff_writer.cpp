#include "cdscore/image/tiff_writer.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/image/tiled_tiff.h"

namespace cdscore {
namespace {

constexpr int kTileSide = 256;

bool WriteLevel(TIFF* tiff, const cv::Mat& rgb, Mpp mpp, bool reduced, bool jpeg) {
  StartTiledImage(tiff, rgb.size(), kTileSide, mpp,
                  {{TIFFTAG_SUBFILETYPE, reduced ? FILETYPE_REDUCEDIMAGE : 0},
                   {TIFFTAG_SAMPLESPERPIXEL, 3},
                   {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                   {TIFFTAG_COMPRESSION, jpeg ? COMPRESSION_JPEG : COMPRESSION_ADOBE_DEFLATE},
                   {TIFFTAG_PHOTOMETRIC, jpeg ? PHOTOMETRIC_YCBCR : PHOTOMETRIC_RGB},
                   {jpeg ? TIFFTAG_JPEGQUALITY : TIFFTAG_ZIPQUALITY, jpeg ? 90 : 1},
                   {jpeg ? TIFFTAG_JPEGCOLORMODE : TIFFTAG_PREDICTOR,
                    jpeg ? JPEGCOLORMODE_RGB : PREDICTOR_HORIZONTAL}});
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
  const TiffHandle tiff = OpenOwnTiff(path, "w");
  cv::Mat level = rgb;
  for (double scale = 1;; scale *= 4) {
    if (!tiff || !WriteLevel(tiff.get(), level, {mpp.value * scale}, scale > 1,
                             compression == TiffCompression::kJpeg)) {
      throw UnwritableTiff(path);
    }
    if (std::max(level.cols, level.rows) <= kLargestTopLevel ||
        std::min(level.cols, level.rows) < 4)
      return;
    const cv::Size size = level.size() / 4;
    cv::resize(level(cv::Rect({}, size * 4)), level, size, 0, 0, cv::INTER_AREA);
  }
}

}  // namespace cdscore
