#include "cdscore/analysis/slide_info.h"

#include <algorithm>
#include <cmath>

#include "cdscore/tissue/tissue_detection.h"

namespace cdscore {
namespace {

// A thumbnail tells the stain, and needs no resolution.
Json StainOf(const Slide& slide) {
  constexpr double kThumbnailPixels = 5e5;
  const cv::Rect2d bounds = slide.Info().bounds;
  const double usual = slide.PlausibleMpp().value_or(Mpp{0.5}).ToPixels({4});
  const SlideView view(slide, std::max(usual, std::sqrt(bounds.area() / kThumbnailPixels)), 1.45);
  const cv::Mat rgb = view.ReadInParallel(view.Bounds());
  if (LooksFluorescent(rgb)) return "fluorescence";
  const Box extent = ToBox(view.Bounds(), view.Downsample());
  const Raster raster{extent.min, view.Downsample(), rgb.size(), extent};
  const std::optional<Stain> stain =
      TissueDetection::Of(slide, Mpp{4 / raster.step}, {rgb, raster, {4}}).look.stain;
  return stain ? Json(Name(*stain)) : Json();
}

Json ImagesOf(const SlideInfo& info) {
  Json images = Json::array();
  for (int scene = 1; const StoredImage& image : info.images) {
    Json entry = {{"role", Name(image.role)},
                  {"name", image.name},
                  {"width_px", image.size.width},
                  {"height_px", image.size.height}};
    if (image.role == StoredImage::kScan) entry["scene"] = scene++;
    if (image.planes > 1) entry["focal_planes"] = image.planes;
    images.push_back(entry);
  }
  return images;
}

}  // namespace

Json DescribeSlide(const fs::path& path, std::optional<int> scene) {
  const Slide slide(path, scene.value_or(1));
  const SlideInfo& info = slide.Info();
  const std::optional<Mpp> mpp = slide.PlausibleMpp();
  Json json = {{"slide", path},
               {"format", info.format},
               {"width_px", info.size.width},
               {"height_px", info.size.height},
               {"mpp", mpp ? Json(mpp->value) : Json()},
               {"stain", StainOf(slide)}};
  if (info.pixel_size && !mpp)
    json["implausible_mpp"] = {info.pixel_size->width, info.pixel_size->height};
  if (info.bounds.size() != info.size)
    json["bounds_px"] = {info.bounds.x, info.bounds.y, info.bounds.width, info.bounds.height};
  if (info.plane) json["sharpest_focal_plane"] = *info.plane;
  json["images"] = ImagesOf(info);
  return json;
}

}  // namespace cdscore
