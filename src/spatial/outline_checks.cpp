#include "cdscore/spatial/outline_checks.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <span>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/image/morphology.h"
#include "cdscore/metrics/tally.h"

namespace cdscore {
namespace {

// Of the tissue that `drawn` touches, the share that it covers.
double EnclosedShare(const cv::Mat& drawn, const cv::Mat& tissue) {
  cv::Mat_<int> labels;
  const int count = cv::connectedComponents(tissue, labels);
  std::vector<std::pair<double, double>> covered_and_whole(count);
  for (int y = 0; y < labels.rows; ++y) {
    for (int x = 0; x < labels.cols; ++x) {
      auto& [covered, whole] = covered_and_whole[labels(y, x)];
      covered += drawn.at<uint8_t>(y, x) != 0 ? 1 : 0;
      ++whole;
    }
  }
  double covered = 0;
  double touched = 0;
  for (const auto& [part, whole] : std::span(covered_and_whole).subspan(1)) {
    covered += part;
    touched += part > 0 ? whole : 0;
  }
  return Ratio(covered, touched).value_or(0);
}

}  // namespace

void RequireOutlinesOnTissue(const Outlines& outlines, const Mask& tissue, double min_share,
                             const fs::path& file) {
  const std::string remedy =
      "; check that it belongs to this slide, and that its coordinates are not shifted";
  const Shape drawn = outlines.tumor.empty() ? outlines.Drawn() : outlines.tumor;
  const Box bounds = Bounds(drawn.empty() ? outlines.excluded : drawn);
  if (!bounds.Overlaps(tissue.raster.extent))
    throw Error(file, "its outlines lie outside the slide" + remedy);
  if (drawn.empty()) return;
  const cv::Mat inside = Mask::Of(drawn, tissue.raster).pixels;
  const double share = Mask{tissue.raster, inside & tissue.pixels}.Area() / Area(drawn);
  if (share >= min_share) return;
  // One that holds a mere crumb is more likely astray than loose.
  if (share > min_share / 10 && EnclosedShare(inside, tissue.pixels) > 0.9) return;
  throw Error(
      file,
      Format("its outlines mostly miss the tissue ({}% lies on it){}, or lower --min-on-tissue",
             FormatNumber(100 * share, 0), remedy));
}

cv::Mat AreaNeededFor(const Outlines& outlines, const MarginRule& rule, const Raster& raster,
                      Mpp mpp, Microns slack) {
  const auto grown = [&](const Shape& shape, double microns) {
    const cv::Mat pixels = Mask::Of(shape, raster).pixels;
    return microns > 0 && !shape.empty() ? Dilated(pixels, mpp.ToPixels({microns}) / raster.step)
                                         : pixels;
  };
  return grown(outlines.tumor, std::max(rule.width, rule.host_depth).value + slack.value) |
         grown(outlines.Drawn(), slack.value);
}

}  // namespace cdscore
