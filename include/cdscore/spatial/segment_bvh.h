#pragma once

#include "cdscore/core/geometry.h"

#include "cdscore/core/text.h"

namespace cdscore {

struct Segment {
  Point from;
  Point to;

  Point NearestTo(Point point) const;
};

// Finds the nearest point of many segments, exactly. Each node bounds its run of segments by a
// capsule, which hugs a curve far more closely than a box does.
class SegmentBvh {
 public:
  // Not empty. It is quickest when segments follow each other along their curves.
  explicit SegmentBvh(std::vector<Segment> segments);

  Point NearestTo(Point point) const;
  double DistanceTo(Point point) const;

 private:
  struct Capsule {
    Segment axis;
    double radius = 0;
  };
  struct Nearest {
    Point point;
    double distance = std::numeric_limits<double>::infinity();
  };

  void Build(size_t node, size_t first, size_t last);
  void Search(size_t node, size_t first, size_t last, Point point, Nearest& nearest) const;

  std::vector<Segment> segments_;
  std::vector<Capsule> capsules_;  // the children of i are 2i and 2i + 1
};

}  // namespace cdscore
