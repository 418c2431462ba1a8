#include "cdscore/slide/overview.h"

#include "cdscore/slide/slide_view.h"

#include <algorithm>
#include <cmath>

namespace cdscore {

Overview Overview::Read(const Slide& slide, Mpp slide_mpp) {
  constexpr Microns kPixel{3.9};
  constexpr double kMaxPixels = 64e6;
  const double pixels = cv::Rect2d(slide.Info().bounds).area();
  return Read(slide, slide_mpp,
              std::max(slide_mpp.ToPixels(kPixel), std::sqrt(pixels / kMaxPixels)), 1.3);
}

Overview Overview::Read(const Slide& slide, Mpp slide_mpp, double downsample, double tolerance) {
  constexpr double kWidestSlideMm = 200;
  const cv::Rect2d bounds = slide.Info().bounds;
  if (bounds.empty()) throw Error(slide.Path(), "has no scanned area; scan it again");
  if (slide_mpp.ToMicrons(std::max(bounds.width, bounds.height)).value > 1000 * kWidestSlideMm) {
    throw Error(slide.Path(), "is over 200 mm across at this resolution; check --mpp");
  }
  const SlideView view(slide, downsample, tolerance);
  const cv::Rect area = view.Bounds();
  const double step = view.Downsample();
  return {view.ReadInParallel(area),
          {{area.x * step, area.y * step}, step, area.size(), ToBox(bounds)},
          {slide_mpp.value * step}};
}

}  // namespace cdscore
