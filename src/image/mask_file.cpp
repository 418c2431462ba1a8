#include "cdscore/image/mask_file.h"

#include <libdeflate.h>

#include <algorithm>

#include "cdscore/core/interrupt.h"
#include "cdscore/image/tiled_tiff.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

// Packed here and not by libtiff, so that the threads share the work.
std::string Packed(const cv::Mat& tile) {
  thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)>
      kCompressor(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  const cv::Mat plain = tile.clone();
  std::string bytes(libdeflate_zlib_compress_bound(kCompressor.get(), plain.total()), '\0');
  return bytes.substr(0, libdeflate_zlib_compress(kCompressor.get(), plain.data, plain.total(),
                                                  bytes.data(), bytes.size()));
}

}  // namespace

struct MaskWriter::File {
  TiffHandle tiff;
};

MaskWriter::MaskWriter(const fs::path& path, cv::Size size, Mpp mpp)
    : path_(path),
      size_(size),
      tiles_((size + cv::Size(kMaskTileSide - 1, kMaskTileSide - 1)) / kMaskTileSide),
      file_(std::make_unique<File>(OpenOwnTiff(path, "w"))),
      written_(tiles_.area()) {
  if (!file_->tiff) throw UnwritableTiff(path_);
  StartTiledImage(file_->tiff.get(), size, kMaskTileSide, mpp,
                  {{TIFFTAG_SAMPLESPERPIXEL, 1},
                   {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
                   {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}});
}

MaskWriter::~MaskWriter() = default;

void MaskWriter::Write(uint32_t tile, std::string& bytes) {
  if (TIFFWriteRawTile(file_->tiff.get(), tile, bytes.data(), std::ssize(bytes)) < 0)
    throw UnwritableTiff(path_);
  written_[tile] = true;
}

void MaskWriter::Add(size_t index, cv::Rect pixels, const cv::Mat& values) {
  PackedTiles packed;
  for (int y = std::max(pixels.y, 0); y < std::min(pixels.br().y, size_.height);
       y += kMaskTileSide) {
    for (int x = std::max(pixels.x, 0); x < std::min(pixels.br().x, size_.width);
         x += kMaskTileSide) {
      const cv::Mat tile = values({x - pixels.x, y - pixels.y, kMaskTileSide, kMaskTileSide});
      if (cv::hasNonZero(tile))
        packed.emplace_back(y / kMaskTileSide * tiles_.width + x / kMaskTileSide, Packed(tile));
    }
  }
  const std::scoped_lock lock(mutex_);
  waiting_[index] = std::move(packed);
  for (; waiting_.contains(next_); waiting_.erase(next_++)) {
    for (auto& [tile, bytes] : waiting_.at(next_)) Write(tile, bytes);
  }
}

void MaskWriter::Close() {
  std::string blank = Packed(cv::Mat::zeros(kMaskTileSide, kMaskTileSide, CV_8U));
  for (uint32_t tile = 0; tile < written_.size(); ++tile) {
    if (!written_[tile]) Write(tile, blank);
  }
  if (TIFFWriteDirectory(file_->tiff.get()) == 0) throw UnwritableTiff(path_);
  file_.reset();
}

void ReadMaskFile(const fs::path& path, const MaskVisitor& visit) {
  RequireFile(path);
  const TiffHandle tiff = OpenOwnTiff(path, "r");
  const auto length = [&](uint32_t tag) {
    uint32_t value = 0;
    TIFFGetField(tiff.get(), tag, &value);
    return static_cast<int>(std::min(value, 1U << 30));
  };
  const cv::Mat tile(kMaskTileSide, kMaskTileSide, CV_8U);
  const auto damaged = [&] {
    return Error(path, "is damaged, or not a mask from cdscore stain; make it again");
  };
  if (!tiff || length(TIFFTAG_TILEWIDTH) != kMaskTileSide ||
      TIFFTileSize(tiff.get()) != tile.size().area())
    throw damaged();
  const cv::Rect all(0, 0, length(TIFFTAG_IMAGEWIDTH), length(TIFFTAG_IMAGELENGTH));
  for (int y = 0; y < all.height; y += kMaskTileSide) {
    ThrowIfInterrupted();
    for (int x = 0; x < all.width; x += kMaskTileSide) {
      if (TIFFReadTile(tiff.get(), tile.data, x, y, 0, 0) < 0) throw damaged();
      const cv::Rect pixels = cv::Rect({x, y}, tile.size()) & all;
      visit(pixels, tile(cv::Rect({}, pixels.size())));
    }
  }
}

}  // namespace cdscore
