#include "cdscore/tissue/nucleus_size.h"

#include <tbb/parallel_for.h>

#include <numbers>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "cdscore/core/quantile.h"
#include "cdscore/slide/fields.h"

#include <algorithm>
#include <cmath>

namespace cdscore {
namespace {

// Nothing if it is not round, or if the image cuts it.
std::optional<double> RoundArea(const std::vector<cv::Point>& contour, cv::Size image) {
  constexpr double kMinCircularity = 0.7;
  if (contour.size() < 5) return std::nullopt;
  const cv::Rect bounds = cv::boundingRect(contour);
  if ((bounds & cv::Rect(1, 1, image.width - 2, image.height - 2)) != bounds) return std::nullopt;
  const double area = cv::contourArea(contour);
  const double perimeter = cv::arcLength(contour, /*closed=*/true);
  if (area < 4 || 4 * std::numbers::pi * area < kMinCircularity * perimeter * perimeter)
    return std::nullopt;
  // The contour runs through the centres of the outer pixels.
  return area + perimeter / 2 + 1;
}

// In pixels. No one threshold suits every nucleus, so several are tried, and each finds its own.
std::vector<double> AreasOfDarkObjects(const cv::Mat& rgb) {
  constexpr double kMinContrast = 12;
  cv::Mat_<uint8_t> red;  // which haematoxylin absorbs, and eosin does not
  cv::extractChannel(rgb, red, 0);
  cv::GaussianBlur(red, red, {5, 5}, 1);
  std::vector<double> values;
  for (int y = 0; y < red.rows; y += 4) {
    for (int x = 0; x < red.cols; x += 4) values.push_back(red(y, x));
  }
  const double background = Quantile(values, 0.9).value_or(0);
  std::vector<double> areas;
  for (const double share : {0.06, 0.12, 0.2, 0.3, 0.4}) {
    const double threshold = Quantile(values, share).value_or(0);
    if (background - threshold < kMinContrast) break;
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(red < threshold, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    for (const std::vector<cv::Point>& contour : contours) {
      if (const std::optional<double> area = RoundArea(contour, red.size())) areas.push_back(*area);
    }
  }
  return areas;
}

}  // namespace

std::optional<Microns> MeasureNucleusSize(const Slide& slide, Mpp mpp, const Mask& tissue) {
  constexpr size_t kFewestObjects = 150;
  const SlideView view(slide, 0.48 / mpp.value, 1.2);
  const std::vector<SampledField> fields = ReadFieldsOver(view, tissue, /*count=*/16, /*side=*/224);
  std::vector<std::vector<double>> by_field(fields.size());
  tbb::parallel_for(size_t{0}, fields.size(),
                    [&](size_t i) { by_field[i] = AreasOfDarkObjects(fields[i].rgb); });
  std::vector<double> areas;
  std::ranges::copy(by_field | std::views::join, std::back_inserter(areas));
  if (areas.size() < kFewestObjects) return std::nullopt;
  std::ranges::sort(areas);
  std::vector<double> sums(areas.size());
  std::partial_sum(areas.begin(), areas.end(), sums.begin());
  const double area = areas[std::ranges::lower_bound(sums, 0.75 * sums.back()) - sums.begin()];
  return mpp.ToMicrons(2 * std::sqrt(area / std::numbers::pi) * view.Downsample());
}

}  // namespace cdscore
