#include "cdscore/spatial/distance_areas.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cdscore/core/interrupt.h"

// Counting pixels would alias with bins as narrow as the pixels. Instead this integrates along
// scan lines, whose ends are exact, and spreads each short stretch over the distances that it
// spans. Lines that run along the front learn nothing, so horizontal and vertical ones share the
// work, each weighted by the squared cosine between it and the way to the front.

namespace cdscore {
namespace {

Point Transposed(Point point) { return {point.y, point.x}; }

void Spread(double area, double near, double far, std::span<const double> edges,
            std::vector<double>& areas) {
  // A sliver between two edges that nearly coincide spans no distance that a double can tell.
  far = std::max(far, near + 1e-6);
  for (size_t i = std::ranges::upper_bound(edges, near) - edges.begin() - 1;
       i < edges.size() && edges[i] < far; ++i) {
    const double end = i + 1 < edges.size() ? std::min(edges[i + 1], far) : far;
    areas[i] += area * (end - std::max(edges[i], near)) / (far - near);
  }
}

struct Scan {
  const SegmentBvh& front;
  std::span<const double> edges;
  double spacing;
  bool vertical;

  void AddLine(double y, const std::vector<double>& crossings, std::vector<double>& areas) const {
    for (size_t i = 1; i < crossings.size(); i += 2) {
      const double span = crossings[i] - crossings[i - 1];
      const int stretches = static_cast<int>(std::ceil(span / spacing));
      for (int k = 0; k < stretches; ++k) {
        const double length = span / stretches;
        const Point at{crossings[i - 1] + (k + 0.5) * length, y};
        const Point nearest =
            vertical ? Transposed(front.NearestTo(Transposed(at))) : front.NearestTo(at);
        const double distance = std::sqrt(SquaredDistance(at, nearest));
        const double cosine = distance > 0 ? std::abs(at.x - nearest.x) / distance : 0;
        if (cosine < 1e-3) continue;
        const double half = cosine * length / 2;
        Spread(length * spacing * cosine * cosine, std::max(distance - half, 0.0), distance + half,
               edges, areas);
      }
    }
  }

  void AddShape(const Shape& shape, std::vector<double>& areas) const {
    const Box box = Bounds(shape);
    const int count = static_cast<int>(std::ceil(box.Height() / spacing));
    const double first = box.Centre().y - spacing * (count - 1) / 2;
    const std::vector<std::vector<double>> lines = Crossings(shape, first, spacing, count);
    // Fixed shares, summed in order, keep the result the same for any number of threads.
    constexpr int kShares = 64;
    std::vector<std::vector<double>> sums(kShares, std::vector<double>(areas.size()));
    tbb::parallel_for(0, kShares, [&](int share) {
      ThrowIfInterrupted();
      for (int i = share; i < count; i += kShares)
        AddLine(first + i * spacing, lines[i], sums[share]);
    });
    for (const std::vector<double>& sum : sums)
      std::ranges::transform(areas, sum, areas.begin(), std::plus());
  }
};

}  // namespace

std::vector<double> AreasByDistance(const Shape& shape, const SegmentBvh& front,
                                    std::span<const double> edges) {
  std::vector<double> areas(edges.size());
  const double area = Area(shape);
  if (area <= 0) return areas;
  constexpr double kSamples = 5e5;
  const Box box = Bounds(shape);
  const double spacing = std::max(
      {std::sqrt(area / kSamples), std::max(box.Width(), box.Height()) / 20'000, edges[1] / 4});
  Scan{front, edges, spacing, false}.AddShape(shape, areas);
  Shape transposed = shape;
  MoveVertices(transposed, Transposed);
  Scan{front, edges, spacing, true}.AddShape(transposed, areas);

  const double found = std::accumulate(areas.begin(), areas.end(), 0.0);
  if (found == 0) {  // a crumb between the lines
    const double distance = front.DistanceTo(box.Centre());
    Spread(area, distance, distance, edges, areas);
    return areas;
  }
  for (double& part : areas) part *= area / found;
  return areas;
}

}  // namespace cdscore
