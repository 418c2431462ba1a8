#include "cdscore/spatial/front.h"

#include <algorithm>

#include "cdscore/image/morphology.h"
#include "cdscore/tissue/pieces.h"
#include "cdscore/tissue/tissue_mask.h"

#include <cmath>

namespace cdscore {
namespace {

// A piece's host tissue, with cracks and lumens filled in.
class Host {
 public:
  Host(const Shape& piece, const Outlines& outlines, Microns depth, Mpp mpp)
      : depth_(mpp.ToPixels(depth)) {
    const Box extent = Bounds(piece).Grown(mpp.ToPixels(kWidestGap));
    const double fitting = std::sqrt(extent.Width() * extent.Height() / 8e6);
    raster_ = Raster::Over(extent, std::max(fitting, mpp.ToPixels({2})));
    const Mpp raster_mpp{mpp.value * raster_.step};
    tissue_ = {raster_,
               Closed(Mask::Of(piece, raster_).pixels, raster_mpp.ToPixels(kWidestGap) / 2)};
    FillSmallHoles(tissue_.pixels, raster_mpp.FromMm2(kLargestLumenMm2));
    const cv::Mat host = tissue_.pixels & ~Mask::Of(outlines.tumor, raster_).pixels &
                         ~Mask::Of(outlines.excluded, raster_).pixels;
    host_ = {raster_, host};
    // The centres of the discs, as wide as the depth, that fit in the host.
    to_deep_ = DistanceTo(Eroded(host, depth_ / 2 / raster_.step - 0.5));
  }

  double Step() const { return raster_.step; }
  const Box& Extent() const { return raster_.extent; }

  // `outward` is the outline's unit normal at `point`.
  bool IsFrontAt(Point point, Point outward) const {
    const double step = raster_.step;
    if (!tissue_.Contains(point - outward * step) || !host_.Contains(point + outward * step))
      return false;
    const double to_deep = to_deep_(raster_.PixelAt(point)) * step;
    if (to_deep <= depth_ / 2 + 1.5 * step) return true;
    // No disc fits into the corner where a front meets the cut edge, but a straight line does.
    if (to_deep > depth_) return false;
    for (int i = 2; i * step < depth_; ++i) {
      if (!host_.Contains(point + outward * (i * step))) return false;
    }
    return true;
  }

 private:
  double depth_;
  Raster raster_;
  Mask tissue_;
  Mask host_;
  cv::Mat_<float> to_deep_;
};

void AddFrontOf(const Ring& ring, bool is_hole, const Host& host, std::vector<Segment>& front) {
  const double side = (SignedArea(ring) > 0) != is_hole ? 1 : -1;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Point from = ring[i];
    const Point along = ring[(i + 1) % ring.size()] - from;
    const double length = std::hypot(along.x, along.y);
    if (length == 0 || !Bounds({from, from + along}).Overlaps(host.Extent())) continue;
    const Point outward = Point{along.y, -along.x} * (side / length);
    const int parts = cvCeil(2 * length / host.Step());
    bool continues = false;
    for (int part = 0; part < parts; ++part) {
      const auto at = [&](double offset) { return from + along * ((part + offset) / parts); };
      const bool is_front = host.IsFrontAt(at(0.5), outward);
      if (is_front && !continues) front.push_back({at(0)});
      if (is_front) front.back().to = at(1);
      continues = is_front;
    }
  }
}

}  // namespace

std::vector<Segment> FindFront(const Shape& piece, const Outlines& outlines, Microns host_depth,
                               Mpp mpp) {
  const Host host(piece, outlines, host_depth, mpp);
  // Neighbouring tumors follow each other, which keeps a SegmentBvh of them quick.
  std::vector<const Polygon*> tumors;
  for (const Polygon& tumor : outlines.tumor) tumors.push_back(&tumor);
  std::ranges::stable_sort(tumors, {}, [&](const Polygon* tumor) {
    return std::pair(std::floor(tumor->outline[0].y / mpp.ToPixels({1000})), tumor->outline[0].x);
  });
  std::vector<Segment> front;
  for (const Polygon* tumor : tumors) {
    AddFrontOf(tumor->outline, false, host, front);
    for (const Ring& hole : tumor->holes) AddFrontOf(hole, true, host, front);
  }
  return front;
}

}  // namespace cdscore
