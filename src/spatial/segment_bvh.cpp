#include "cdscore/spatial/segment_bvh.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cdscore {
namespace {

constexpr size_t kLeafSegments = 4;

double DistanceToSegment(const Segment& segment, Point point) {
  return std::sqrt(SquaredDistance(segment.NearestTo(point), point));
}

}  // namespace

Point Segment::NearestTo(Point point) const {
  const Point along = to - from;
  const Point offset = point - from;
  const double reach = offset.x * along.x + offset.y * along.y;
  const double length = SquaredDistance(from, to);
  return reach <= 0 ? from : reach >= length ? to : from + along * (reach / length);
}

SegmentBvh::SegmentBvh(std::vector<Segment> segments)
    : segments_(std::move(segments)),
      capsules_(2 * std::bit_ceil(segments_.size() / kLeafSegments + 1)) {
  Build(1, 0, segments_.size());
}

void SegmentBvh::Build(size_t node, size_t first, size_t last) {
  Capsule& capsule = capsules_.at(node) = {{segments_[first].from, segments_[last - 1].to}};
  for (size_t i = first; i < last; ++i) {
    capsule.radius = std::max({capsule.radius, DistanceToSegment(capsule.axis, segments_[i].from),
                               DistanceToSegment(capsule.axis, segments_[i].to)});
  }
  if (last - first <= kLeafSegments) return;
  Build(2 * node, first, (first + last) / 2);
  Build(2 * node + 1, (first + last) / 2, last);
}

void SegmentBvh::Search(size_t node, size_t first, size_t last, Point point,
                        Nearest& nearest) const {
  if (last - first <= kLeafSegments) {
    for (size_t i = first; i < last; ++i) {
      const Point candidate = segments_[i].NearestTo(point);
      const double squared = SquaredDistance(candidate, point);
      if (squared < nearest.distance * nearest.distance) nearest = {candidate, std::sqrt(squared)};
    }
    return;
  }
  const std::array cuts = {first, (first + last) / 2, last};
  const auto min_distance = [&](size_t child) {
    const Capsule& capsule = capsules_[2 * node + child];
    return DistanceToSegment(capsule.axis, point) - capsule.radius;
  };
  const std::array bounds = {min_distance(0), min_distance(1)};
  const size_t nearer = bounds[1] < bounds[0] ? 1 : 0;
  for (const size_t child : {nearer, 1 - nearer}) {
    if (bounds[child] < nearest.distance)
      Search(2 * node + child, cuts[child], cuts[child + 1], point, nearest);
  }
}

Point SegmentBvh::NearestTo(Point point) const {
  Nearest nearest;
  Search(1, 0, segments_.size(), point, nearest);
  return nearest.point;
}

double SegmentBvh::DistanceTo(Point point) const {
  return std::sqrt(SquaredDistance(point, NearestTo(point)));
}

}  // namespace cdscore
