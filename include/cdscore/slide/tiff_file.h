#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/error.h"

struct tiff;

namespace cdscore {

// One image of a TIFF file.
struct TiffImage {
  uint64_t directory = 0;  // its offset in the file
  cv::Size size;
  cv::Size tile;  // empty if the image is stored in strips
  bool colour = false;
  bool tagged_rgb = false;
  // What each tile is, if it is one stream of three 8-bit channels.
  enum Stream : uint8_t { kOther, kJpeg, kJpeg2000Rgb, kJpeg2000Ycbcr } stream = kOther;
  bool decodable = false;  // by libtiff
  std::string jpeg_tables;
  std::vector<uint64_t> offsets;
  std::vector<uint64_t> byte_counts;
};

// One level of an NDPI file: a single JPEG. Offsets count from the file's start.
struct NdpiImage {
  cv::Size size;
  uint64_t start = 0;
  std::vector<uint64_t>
      strip_starts;  // of each run between restart markers, and then the JPEG's end
};

// A TIFF file as libtiff sees it. For one thread at a time.
class TiffFile {
 public:
  static bool IsTiff(const fs::path& path);
  explicit TiffFile(const fs::path& path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  // The first image, then the smaller copies of it. Throws if the file is cut short.
  std::vector<TiffImage> Pyramid();

  // Those in the plane of focus that list their restart markers.
  std::vector<NdpiImage> NdpiImages();

  // From OME-XML, an ImageJ header or the resolution tags, in that order.
  std::optional<cv::Size2d> PixelSize();
  bool IsOme();

  // Throws an Error that names no file.
  void Read(const TiffImage& image, cv::Rect area, const cv::Mat& rgb);

 private:
  void Seek(uint64_t directory);
  TiffImage Describe();
  std::string Description();
  [[noreturn]] void FailAsCutShort(const std::string& cause) const;

  fs::path path_;
  std::string error_;  // libtiff's first complaint
  std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
  uint64_t first_directory_ = 0;
};

}  // namespace cdscore
