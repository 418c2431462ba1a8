#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "cdscore/core/error.h"

namespace cdscore {

struct TiffPage {
  cv::Mat pixels;  // one or three channels, of 8 or 16 bits
  std::string description;
  int tile = 64;  // 0 for strips
  bool planar = false;
  bool reduced = false;
  std::vector<int> empty_tiles;
  std::string xmp;
};

// Without loss. Returns the path.
std::string PutTiff(const fs::path& path, const std::vector<TiffPage>& pages);

// `attributes` are further ones of its Pixels, and `content` is what that holds.
std::string OmeImageXml(const std::string& name, cv::Size size, const std::string& attributes,
                        const std::string& content);
std::string OmeXml(const std::string& images, const std::string& uuid = "");

}  // namespace cdscore
