#include "cdscore/dataset/epithelium_labels.h"

#include <algorithm>
#include <map>

#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/dataset/mask_labels.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/image/mask.h"
#include "cdscore/io/file_types.h"

namespace cdscore {
namespace {

constexpr int kEpitheliumValue = 1;
constexpr int kStromaValue = 2;

cv::Mat PaintedOutlines(const fs::path& path, cv::Size image, const SlideFrame& frame) {
  static const std::map<std::string, int> kValues = {{"epithelium", kEpitheliumValue},
                                                     {"tumor", kEpitheliumValue},
                                                     {"tumour", kEpitheliumValue},
                                                     {"stroma", kStromaValue}};
  if (1.0 * image.width * image.height > kMaxUntiledPixels)
    throw Error(path,
                "belongs to an image of over 400 megapixels; outline fields from cdscore sample");
  Regions regions = ReadRegions(path, frame);
  std::ranges::stable_sort(regions, std::greater(),
                           [](const Region& region) { return Area(region.shape); });
  cv::Mat values = cv::Mat::zeros(image, CV_8U);
  for (const Region& region : regions) {
    const auto value = kValues.find(NameKeyWithoutNumber(region.name));
    if (value == kValues.end())
      throw Error(path, Format("has the class {}; call each outline Epithelium or Stroma",
                               Quoted(region.name)));
    const cv::Rect area = PixelsUnder(Bounds(region.shape)) & cv::Rect({}, image);
    if (!area.empty())
      values(area).setTo(value->second,
                         Mask::Of(region.shape, Raster::Over(ToBox(area), 1)).pixels);
  }
  return values;
}

}  // namespace

EpitheliumTruth EpitheliumTruth::Read(const fs::path& path, cv::Size image,
                                      const SlideFrame& frame) {
  const cv::Mat values =
      IsNamedLikeAnnotation(path) ? PaintedOutlines(path, image, frame) : ReadMaskValues(path);
  RequireMaskFits(path, values, image);
  const cv::Mat epithelium = values == kEpitheliumValue;
  return {epithelium, epithelium | (values == kStromaValue)};
}

}  // namespace cdscore
