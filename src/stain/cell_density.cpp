#include "cdscore/stain/cell_density.h"

#include <algorithm>
#include <cmath>

#include "cdscore/stain/optical_density.h"

namespace cdscore {
namespace {

// The columns of a row whose pixels' centres lie in the ellipse; empty if it has none.
cv::Range SpanOf(const Box& ellipse, int row, int columns) {
  const double up = (row + 0.5 - ellipse.Centre().y) / (ellipse.Height() / 2);
  if (!(std::abs(up) < 1)) return {0, 0};
  const double half = ellipse.Width() / 2 * std::sqrt(1 - up * up);
  const int first = std::clamp(cvCeil(ellipse.Centre().x - half - 0.5), 0, columns);
  return {first, std::clamp(cvCeil(ellipse.Centre().x + half - 0.5), first, columns)};
}

}  // namespace

DabMeter::DabMeter(cv::Vec3b glass) {
  const cv::Matx33f unmixing = MixingMatrix(cv::normalize(cv::Vec3f(0.651F, 0.701F, 0.290F)),
                                            cv::normalize(cv::Vec3f(0.269F, 0.568F, 0.778F)))
                                   .inv();
  for (int colour = 0; colour < 3; ++colour) {
    for (int value = 0; value < 256; ++value)
      by_colour_[colour][value] =
          unmixing(1, colour) *
          static_cast<float>(std::log10(1.0 * glass[colour] / std::max(value, 1)));
  }
}

float DabMeter::MeanBetween(const cv::Mat& rgb, const Box& inner, const Box& outer) const {
  float sum = 0;
  int count = 0;
  for (int y = std::max(cvFloor(outer.min.y), 0); y < std::min(cvCeil(outer.max.y), rgb.rows);
       ++y) {
    const auto* row = rgb.ptr<cv::Vec3b>(y);
    const auto add = [&](int from, int to) {
      for (int x = from; x < to; ++x)
        sum += by_colour_[0][row[x][0]] + by_colour_[1][row[x][1]] + by_colour_[2][row[x][2]];
      count += to - from;
    };
    const cv::Range span = SpanOf(outer, y, rgb.cols);
    const cv::Range hole = SpanOf(inner, y, rgb.cols);
    add(span.start, hole.empty() ? span.end : hole.start);
    if (!hole.empty()) add(hole.end, span.end);
  }
  return count > 0 ? sum / static_cast<float>(count) : NAN;
}

}  // namespace cdscore
