#pragma once

#include <memory>
#include <opencv2/core.hpp>

#include "cdscore/slide/tiff_contents.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {

// Throws, naming the cause, unless a TiffBlockReader can read this level as colour.
void RequireReadableColours(const fs::path& path, const TiffLevel& level);

// Throws if the compression is one that no library of ours knows.
void RequireKnownCompression(const fs::path& path, const TiffImage& image);

// Decodes the tiles or strips of one level, in any layout of its colours. Safe from any thread.
class TiffBlockReader {
 public:
  TiffBlockReader(TiffLevel level, TiffDialect dialect);
  ~TiffBlockReader();

  const TiffImage& Image() const { return level_[0]; }
  // Whether a block can be had at a half, a quarter or an eighth for less than the cost of
  // decoding.
  bool CanShrink() const;
  // Whether its samples have 16 bits, and Read() needs to be told their white.
  bool IsDeep() const;

  // Fills `rgb` with the `part` of a block that is smaller by `shrink`. These two throw an Error
  // that names no file.
  void Read(size_t block, int shrink, cv::Rect part, double white, const cv::Mat& rgb) const;
  double BrightestSample(size_t block) const;

 private:
  struct Handles;

  TiffFile& LibTiff(const TiffImage& image) const;
  // Red, green and blue, as deep as they are stored.
  cv::Mat Samples(size_t block, int shrink, cv::Rect part) const;
  cv::Mat Decode(const TiffImage& image, size_t block, int shrink, cv::Rect part) const;

  TiffLevel level_;
  TiffDialect dialect_;
  std::unique_ptr<Handles> handles_;
};

}  // namespace cdscore
