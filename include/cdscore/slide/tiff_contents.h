#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/slide/stored_image.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {

// One level of a scan: an image with all its colours, or one for each channel.
using TiffLevel = std::vector<TiffImage>;
using TiffPyramid = std::vector<TiffLevel>;  // finest first

// How a scan's samples are to be understood.
struct TiffDialect {
  bool is_aperio = false;  // or written like it
  bool is_ome = false;
  int significant_bits = 0;  // 0 if that is not stated
};

struct TiffScan {
  std::string format;
  std::vector<StoredImage> images;  // all that the file holds
  std::optional<cv::Size2d> pixel_size;
  TiffDialect dialect;
  std::vector<TiffPyramid> planes;  // of focus
};

// Finds a scan among the directories of a plain, pyramidal, ImageJ, OME or Aperio TIFF; see
// PickScan().
TiffScan FindTiffScan(const fs::path& path, std::optional<int> scene);

}  // namespace cdscore
