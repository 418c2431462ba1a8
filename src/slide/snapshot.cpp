#include "cdscore/slide/snapshot.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/slide/image_codecs.h"
#include "cdscore/slide/mask.h"
#include "cdscore/slide/slide_view.h"

namespace cdscore {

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
  const cv::Rect wanted = PixelsUnder(area, view.Downsample());
  const cv::Rect pixels = (wanted & view.Bounds()).empty() ? wanted : wanted & view.Bounds();
  const Box box = ToBox(pixels);
  return Of(view.Read(pixels), {box.min * view.Downsample(), box.max * view.Downsample()},
            2 * longest_side);
}

}  // namespace cdscore
