#pragma once

#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/error.h"

namespace cdscore {

// Where the pixels of one colour, or of all three, lie.
struct OmePlane {
  std::string file;      // its name; empty for the file that was opened
  size_t directory = 0;  // counted from 0
};

// One image of an OME-TIFF, at one time.
struct OmeImage {
  std::string name;
  cv::Size size;
  std::optional<cv::Size2d> pixel_size;
  int significant_bits = 0;  // 0 if it states none
  // For each plane of focus its channels; of three, red comes first and blue last.
  std::vector<std::vector<OmePlane>> planes;
};

// Empty unless `description` is OME-XML. Reads the metadata file that it may refer to.
std::vector<OmeImage> ReadOmeImages(const fs::path& path, const std::string& description);

}  // namespace cdscore
