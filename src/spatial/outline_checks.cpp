#include "cdscore/spatial/outline_checks.h"

#include <algorithm>
#include <cmath>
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

// With its lumens and its fat, which no one leaves out of an outline.
cv::Mat Solid(const cv::Mat& tissue) {
  std::vector<std::vector<cv::Point>> pieces;
  cv::findContours(tissue, pieces, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  cv::Mat solid = cv::Mat::zeros(tissue.size(), CV_8U);
  cv::drawContours(solid, pieces, -1, 255, cv::FILLED);
  return solid;
}

// The largest share of `drawn` that any shift puts on the tissue.
double BestOverlap(const cv::Mat& drawn, const cv::Mat& tissue) {
  const double scale = std::min(1.0, 300.0 / std::max(tissue.cols, tissue.rows));
  const auto coarse = [&](const cv::Mat& mask) {
    cv::Mat share;
    cv::resize(mask, share, {cvCeil(mask.cols * scale), cvCeil(mask.rows * scale)}, 0, 0,
               cv::INTER_AREA);
    share.convertTo(share, CV_32F, 1.0 / 255);
    return share;
  };
  const cv::Mat pattern = coarse(drawn(cv::boundingRect(drawn)));
  cv::Mat overlaps;
  cv::matchTemplate(coarse(tissue), pattern, overlaps, cv::TM_CCORR);
  return cv::norm(overlaps, cv::NORM_INF) / cv::sum(pattern)[0];
}

// A loose outline hugs the tissue's edge, or is too large to fit on the tissue anywhere. A
// misplaced one juts out, and would fit.
bool IsMisplaced(const cv::Mat& drawn, const cv::Mat& tissue) {
  constexpr double kMaxShareOff = 0.25;
  const double area = cv::countNonZero(drawn);
  const double on = cv::countNonZero(drawn & tissue);
  if (on == 0 || 1 - on / area <= kMaxShareOff || EnclosedShare(drawn, tissue) > 0.9) return false;
  const double edge = cv::countNonZero(drawn & tissue & ~Eroded(tissue, 1));
  const double overhang = (area - on) / std::max(edge, 1.0) / std::sqrt(on);
  const bool would_fit = 1 - BestOverlap(drawn, tissue) < (1 - on / area) / 3;
  return overhang > (would_fit ? 0.2 : 0.6);
}

}  // namespace

std::optional<std::string> CheckOutlinesOnTissue(const Outlines& outlines, const Mask& tissue,
                                                 double min_share, const fs::path& file) {
  const std::string remedy =
      "; check that it belongs to this slide, and that its coordinates are not shifted";
  const Shape drawn = outlines.tumor.empty() ? outlines.Drawn() : outlines.tumor;
  const Box bounds = Bounds(drawn.empty() ? outlines.excluded : drawn);
  if (!bounds.Overlaps(tissue.raster.extent))
    throw Error(file, "its outlines lie outside the slide" + remedy);
  if (drawn.empty()) return std::nullopt;
  const cv::Mat inside = Mask::Of(drawn, tissue.raster).pixels;
  const double share = Mask{tissue.raster, inside & tissue.pixels}.Area() / Area(drawn);
  // One that holds a mere crumb is more likely astray than loose.
  if (share < min_share && (share <= min_share / 10 || EnclosedShare(inside, tissue.pixels) <= 0.9))
    throw Error(file, Format("its outlines mostly miss the tissue ({}% lies on it){}",
                             FormatNumber(100 * share, 0), remedy));
  if (share > 0.75 || outlines.tumor.empty()) return std::nullopt;
  // What reaches beyond the scan is off the tissue too.
  const Box all =
      Bounds(Ring{bounds.min, bounds.max, tissue.raster.extent.min, tissue.raster.extent.max});
  const Raster raster = Raster::Over(all, std::max(all.Width(), all.Height()) / 1000);
  const cv::Mat solid = Solid(Closed(Mask::Of(tissue.Outline(), raster).pixels, 2));
  if (!IsMisplaced(Mask::Of(drawn, raster).pixels, solid)) return std::nullopt;
  return Format(
      "{}% of the tumor's outline lies off the tissue, and it looks misplaced. Check that it was "
      "drawn on this very section.",
      FormatNumber(100 * (1 - share), 0));
}

cv::Mat AreaNeededFor(const Outlines& outlines, const MarginRule& rule, const Raster& raster,
                      Mpp mpp, Microns slack) {
  const auto grown = [&](const Shape& shape, double microns) {
    const cv::Mat pixels = Mask::Of(shape, raster).pixels;
    return microns > 0 && !shape.empty() ? Dilated(pixels, mpp.ToPixels({microns}) / raster.step)
                                         : pixels;
  };
  return grown(outlines.tumor, std::max(rule.Widest(), rule.host_depth).value + slack.value) |
         grown(outlines.Drawn(), slack.value);
}

}  // namespace cdscore
