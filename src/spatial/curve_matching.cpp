#include "cdscore/spatial/curve_matching.h"

#include <algorithm>

#include "cdscore/metrics/statistics.h"

namespace cdscore {

std::vector<double> ToSeries(const Curve& curve) {
  std::vector<Point> known;
  for (const Curve::Bin& bin : curve.bins) {
    const Figure density = bin.Density();
    if (density && std::abs(bin.distance.value) <= kSeriesReach.value)
      known.push_back({bin.distance.value, *density});
  }
  if (known.size() < 2) return {};
  const double span = known.back().x - known.front().x;
  std::vector<double> series(static_cast<size_t>(2 * kSeriesReach.value / kSeriesStep.value));
  for (double position = 0.5; double& value : series) {
    const double distance = position++ * kSeriesStep.value - kSeriesReach.value;
    const double reflected =
        known.front().x + std::abs(std::remainder(distance - known.front().x, 2 * span));
    const auto after =
        std::ranges::lower_bound(known.begin() + 1, known.end() - 1, reflected, {}, &Point::x);
    const Point before = after[-1];
    value = std::lerp(before.y, after->y, (reflected - before.x) / (after->x - before.x));
  }
  const double mean = Mean(series).value_or(0);
  const auto count = static_cast<double>(series.size());
  const double deviation = Deviation(series).value_or(0) * std::sqrt((count - 1) / count);
  for (double& value : series) value = deviation > 1e-9 * mean ? (value - mean) / deviation : 0;
  return series;
}

double WarpedDistance(std::span<const double> a, std::span<const double> b, int band) {
  constexpr double kUnreachable = std::numeric_limits<double>::infinity();
  const int size = static_cast<int>(a.size());
  std::vector<double> previous(size + 1, kUnreachable);
  std::vector<double> current = previous;
  previous[0] = 0;
  for (int i = 1; i <= size; ++i) {
    const int first = std::max(i - band, 1);
    current[first - 1] = kUnreachable;
    for (int j = first; j <= std::min(i + band, size); ++j) {
      const double difference = a[i - 1] - b[j - 1];
      current[j] =
          difference * difference + std::min({previous[j - 1], previous[j], current[j - 1]});
    }
    std::swap(previous, current);
  }
  return std::sqrt(previous[size]);
}

}  // namespace cdscore
