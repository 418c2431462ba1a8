#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/files.h"

struct tiff;

namespace cdscore {

// One directory of a TIFF file.
struct TiffImage {
  std::shared_ptr<const InputFile> file;
  uint64_t directory = 0;  // its offset in the file
  cv::Size size;
  cv::Size block;  // a tile or a strip
  bool tiled = false;
  bool reduced = false;  // marked as a smaller copy
  int samples = 1;
  int bits = 8;
  bool planar = false;        // each sample has blocks of its own
  bool whole_numbers = true;  // and not negative
  uint16_t photometric = 0;
  uint16_t compression = 0;
  std::string description;
  std::optional<cv::Size2d> pixel_size;  // from an ImageJ header or the resolution tags
  std::string jpeg_tables;
  std::vector<uint64_t> offsets;
  std::vector<uint64_t> byte_counts;
  std::vector<uint64_t> children;  // directories

  // Within the image.
  cv::Rect AreaOf(size_t index) const;
  cv::Size Blocks() const {
    return {(size.width + block.width - 1) / block.width,
            (size.height + block.height - 1) / block.height};
  }
};

// One level of an NDPI file: a single JPEG. Offsets count from the file's start.
struct NdpiImage {
  cv::Size size;
  uint64_t start = 0;
  std::vector<uint64_t>
      strip_starts;  // of each run between restart markers, and then the JPEG's end
};

// Of a unit of length as TIFF files spell it.
std::optional<double> MicronsIn(const std::string& unit);

// A TIFF file as libtiff sees it. For one thread at a time; many can share one InputFile.
class TiffFile {
 public:
  static bool IsTiff(const fs::path& path);

  explicit TiffFile(std::shared_ptr<const InputFile> file);
  explicit TiffFile(const fs::path& path) : TiffFile(std::make_shared<InputFile>(path)) {}
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  // In their order, without their children. These two throw if the file is cut short.
  std::vector<TiffImage> Images();
  TiffImage ImageAt(uint64_t directory);
  // Those in the plane of focus that list their restart markers.
  std::vector<NdpiImage> NdpiImages();

  // These two throw an Error that names no file. The first gives a block's samples as they are
  // stored, and the second any colours that libtiff knows as RGB.
  cv::Mat ReadSamples(const TiffImage& image, size_t block);
  void ReadRgb(const TiffImage& image, cv::Rect area, const cv::Mat& rgb);

 private:
  struct Cursor {
    std::shared_ptr<const InputFile> file;
    uint64_t offset = 0;
  };

  void Seek(uint64_t directory);
  TiffImage Describe();
  void ListBlocks(TiffImage& image);
  [[noreturn]] void Fail(const std::string& cause) const;

  Cursor cursor_;
  std::string error_;  // libtiff's first complaint
  std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
  uint64_t first_directory_ = 0;
  uint64_t listed_blocks_ = 0;
};

}  // namespace cdscore
