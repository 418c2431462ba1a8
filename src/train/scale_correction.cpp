#include "cdscore/train/scale_correction.h"

#include <tbb/parallel_for.h>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "cdscore/detect/peaks.h"
#include "cdscore/metrics/statistics.h"

namespace cdscore {
namespace {

constexpr double kZoom = 1.07;

// For each cell that is not immune, the logarithm of its odds of being tumor.
std::vector<double> LogOdds(const Model& model, const Runtime& runtime,
                            const std::vector<const TrainingImage*>& images, double zoom) {
  const cv::Rect largest(0, 0, 512, 512);
  std::vector<std::vector<Peak>> peaks(images.size());
  tbb::parallel_for(size_t{0}, images.size(), [&](size_t i) {
    const cv::Mat& whole = images[i]->sample.rgb;
    const cv::Point shift = (cv::Point(whole.size()) - cv::Point(largest.size())) / 2;
    cv::Mat rgb;
    cv::resize(whole((largest + shift) & cv::Rect({}, whole.size())), rgb, {}, zoom, zoom,
               cv::INTER_CUBIC);
    peaks[i] = FindPeaks(RunNetwork(runtime, rgb)[0],
                         zoom * images[i]->mpp.ToPixels(model.suppression_radius));
  });
  std::vector<double> log_odds;
  for (const Peak& peak : peaks | std::views::join) {
    const auto [immune, tumor, other] = peak.class_shares;
    const Cell cell = peak.ToCell();
    if (cell.type != CellClass::kImmune && model.Accepts(cell))
      log_odds.push_back(std::log((tumor + 1e-9) / (other + 1e-9)));
  }
  return log_odds;
}

}  // namespace

std::optional<double> FitTumorOddsExponent(const Model& model,
                                           const std::vector<TrainingSource>& sources,
                                           const std::string& device) {
  constexpr size_t kMostImagesOfASource = 300;
  constexpr double kFewestCells = 300;
  std::vector<const TrainingImage*> images;
  for (const TrainingSource& source : sources) {
    for (const TrainingImage& image : source.train | std::views::take(kMostImagesOfASource)) {
      if (image.self_labelled && !source.settings.self_label_as) images.push_back(&image);
    }
  }
  const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(model, device);
  const std::vector<double> enlarged = LogOdds(model, *runtime, images, kZoom);
  const std::vector<double> shrunk = LogOdds(model, *runtime, images, 1 / kZoom);
  const auto is_tumor = [](double log_odds) { return log_odds > 0; };
  const auto tumor = static_cast<double>(std::ranges::count_if(enlarged, is_tumor) +
                                         std::ranges::count_if(shrunk, is_tumor));
  const auto all = static_cast<double>(enlarged.size() + shrunk.size());
  if (std::min(tumor, all - tumor) < 2 * kFewestCells) return std::nullopt;
  const double shift = Quantile(enlarged, 1 - tumor / all).value_or(0) -
                       Quantile(shrunk, 1 - tumor / all).value_or(0);
  return std::clamp(std::round(100 * shift / (2 * std::log(kZoom))) / 100, -kLargestOddsExponent,
                    kLargestOddsExponent);
}

}  // namespace cdscore
