#include "cdscore/nodes/node_image.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/detect/peaks.h"
#include "cdscore/detect/segmenter.h"
#include "cdscore/image/morphology.h"
#include "cdscore/stain/macenko.h"

namespace cdscore {

Overview ReadNodeOverview(const Slide& slide, Mpp slide_mpp) {
  const cv::Size size = slide.Info().bounds.size();
  return Overview::Read(slide, slide_mpp, std::max(std::max(size.width, size.height) / 1400.0, 1.0),
                        1.45);
}

Overview Standardised(const Overview& overview) {
  const Box& extent = overview.raster.extent;
  const auto [shorter, longer] = std::minmax({extent.Width(), extent.Height()});
  const Raster raster =
      Raster::Over(extent, longer / (longer > 1.5 * shorter ? 2 * kNodeWindow : kNodeWindow));
  Overview standard{{}, raster, {overview.mpp.value * raster.step / overview.raster.step}};
  cv::resize(overview.rgb, standard.rgb, raster.size, 0, 0, cv::INTER_AREA);
  return standard;
}

cv::Mat PreparedForUnet(const cv::Mat& rgb, cv::Vec3b glass) {
  const std::optional<StainBasis> own = EstimateStains(rgb, glass);
  cv::Mat prepared = own ? Normalised(rgb, glass, *own) : rgb.clone();
  cv::Mat background;
  cv::cvtColor(prepared, background, cv::COLOR_RGB2GRAY);
  cv::threshold(background, background, 0, 255, cv::THRESH_OTSU);
  return prepared.setTo(kWhite, background);
}

std::vector<cv::Rect> NodeWindows(cv::Size size) {
  if (std::max(size.width, size.height) <= kNodeWindow) return {{{}, size}};
  std::vector<cv::Rect> windows;
  for (const int start : {0, kNodeWindow, kNodeWindow / 2}) {
    windows.push_back(size.width > size.height ? cv::Rect(start, 0, kNodeWindow, size.height)
                                               : cv::Rect(0, start, size.width, kNodeWindow));
  }
  return windows;
}

cv::Mat StretchedWindow(const cv::Mat& image, cv::Rect window) {
  cv::Mat square;
  cv::resize(image(window), square, {kNodeWindow, kNodeWindow}, 0, 0, cv::INTER_CUBIC);
  return square;
}

cv::Mat NodeProbabilities(const Runtime& runtime, const cv::Mat& prepared) {
  cv::Mat sum = cv::Mat::zeros(prepared.size(), CV_32F);
  cv::Mat seen = sum.clone();
  for (const cv::Rect window : NodeWindows(prepared.size())) {
    cv::Mat logits;
    cv::resize(UnetLogits(runtime, StretchedWindow(prepared, window)), logits, window.size(), 0, 0,
               cv::INTER_AREA);
    sum(window) += Sigmoid(logits);
    seen(window) += 1;
  }
  // Fat is blanked too, and the U-Net may bridge it from one node to the next. Cracks stay closed.
  cv::Mat blanked;
  cv::inRange(prepared, kWhite, kWhite, blanked);
  sum.setTo(0, Opened(blanked, 2));
  return sum / seen;
}

}  // namespace cdscore
