#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "cdscore/core/error.h"
#include "cdscore/core/units.h"

namespace cdscore {

// A mask on disk: a tiled TIFF of bytes whose first pixel is the slide's. Neither side holds it
// whole.

inline constexpr int kMaskTileSide = 256;

class MaskWriter {
 public:
  MaskWriter(const fs::path& path, cv::Size size, Mpp mpp);
  ~MaskWriter();

  // Parts are numbered from 0, and cover whole tiles. Safe from any thread; the file does not
  // depend on the order.
  void Add(size_t index, cv::Rect pixels, const cv::Mat& values);
  // What no part covered is 0.
  void Close();

 private:
  using PackedTiles = std::vector<std::pair<uint32_t, std::string>>;
  struct File;

  void Write(uint32_t tile, std::string& bytes);

  fs::path path_;
  cv::Size size_;
  cv::Size tiles_;
  std::unique_ptr<File> file_;
  std::vector<bool> written_;
  std::map<size_t, PackedTiles> waiting_;
  size_t next_ = 0;
  std::mutex mutex_;
};

using MaskVisitor = std::function<void(cv::Rect pixels, const cv::Mat& values)>;
void ReadMaskFile(const fs::path& path, const MaskVisitor& visit);

}  // namespace cdscore
