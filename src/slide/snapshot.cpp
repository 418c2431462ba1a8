#include "cdscore/slide/snapshot.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/image/image_codecs.h"
#include "cdscore/image/mask.h"
#include "cdscore/slide/slide_view.h"
#include "cdscore/slide/tiler.h"

namespace cdscore {

namespace {

cv::Rect PixelsToShow(const SlideView& view, const Box& area) {
  const cv::Rect wanted = PixelsUnder(area, view.Downsample());
  return (wanted & view.Bounds()).empty() ? wanted : wanted & view.Bounds();
}

}  // namespace

Snapshot Snapshot::Of(const cv::Mat& rgb, const Box& extent, int longest_side) {
  constexpr int kQuality = 85;
  // By a whole factor, which is several times quicker.
  const int factor = cvCeil(1.0 * std::max(rgb.cols, rgb.rows) / longest_side);
  const cv::Size size(std::max(rgb.cols / factor, 1), std::max(rgb.rows / factor, 1));
  const cv::Rect used = cv::Rect({}, size * factor) & cv::Rect({}, rgb.size());
  cv::Mat shrunk;
  cv::resize(rgb(used), shrunk, size, 0, 0, cv::INTER_AREA);
  const Point shown{extent.Width() * used.width / rgb.cols,
                    extent.Height() * used.height / rgb.rows};
  return {{extent.min, extent.min + shown}, EncodeJpeg(shrunk, kQuality)};
}

Snapshot Snapshot::Of(const Slide& slide, const Box& area, int longest_side) {
  const SlideView view(slide, std::ceil(std::max(area.Width(), area.Height()) / longest_side),
                       1.01);
  const cv::Rect pixels = PixelsToShow(view, area);
  return Of(view.Read(pixels), ToBox(pixels, view.Downsample()), 2 * longest_side);
}

Snapshot Snapshot::Tinted(const SlideView& view, const Box& area,
                          const std::function<cv::Mat(const cv::Mat& rgb)>& weights) {
  const cv::Rect pixels = PixelsToShow(view, area);
  // In the phase in which the tiles saw it.
  const auto before = [](int place) { return (place & -kTileStride) - 2 * kTileStride; };
  const cv::Rect window(cv::Point(before(pixels.x), before(pixels.y)),
                        pixels.br() + cv::Point(2, 2) * kTileStride);
  cv::Mat rgb = view.Read(window);
  const cv::Mat tint = 0.55 * weights(rgb);
  cv::blendLinear(rgb, cv::Mat(rgb.size(), CV_8UC3, kTint), 1 - tint, tint, rgb);
  return Of(rgb(pixels - window.tl()), ToBox(pixels, view.Downsample()), 1000);
}

}  // namespace cdscore
