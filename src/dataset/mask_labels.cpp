#include "cdscore/dataset/mask_labels.h"

#include "cdscore/core/format.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/io/files.h"

namespace cdscore {

cv::Mat ReadMaskValues(const fs::path& path) {
  const std::string bytes = ReadBytes(path);
  try {
    return DecodePngValues(bytes);
  } catch (const Error& error) {
    throw Error(path, Format("is not a usable mask ({}); save it as a PNG", error.what()));
  }
}

cv::Mat ReadTruthMask(const fs::path& path, std::optional<int> value) {
  const cv::Mat values = ReadMaskValues(path);
  if (value) return values == *value;
  const cv::Mat marked = values > 0;
  double least = 0;
  double most = 0;
  cv::minMaxLoc(values, &least, &most, nullptr, nullptr, marked);
  if (least != most)
    throw Error(path, "has several values besides 0; name the lymphocytes' with --mask-value");
  return marked;
}

void RequireMaskFits(const fs::path& path, const cv::Mat& mask, cv::Size image) {
  if (mask.size() == image) return;
  throw Error(path,
              cv::format("is %d x %d px, and its image %d x %d; check that they belong together",
                         mask.cols, mask.rows, image.width, image.height));
}

}  // namespace cdscore
