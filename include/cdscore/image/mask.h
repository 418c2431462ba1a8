#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/geometry.h"

namespace cdscore {

inline Box ToBox(cv::Rect2d rect, double downsample = 1) {
  return {Point{rect.x, rect.y} * downsample, Point{rect.br().x, rect.br().y} * downsample};
}

// The pixels that a box touches, at `downsample` times its scale.
inline cv::Rect PixelsUnder(const Box& box, double downsample = 1) {
  return {cv::Point(cvFloor(box.min.x / downsample), cvFloor(box.min.y / downsample)),
          cv::Point(cvCeil(box.max.x / downsample), cvCeil(box.max.y / downsample))};
}

// Lays a coarse raster over a slide. The outer pixels stretch or shrink to end at `extent`, so
// that the raster covers exactly that.
struct Raster {
  Point origin;  // the corner of pixel (0, 0)
  double step = 1;
  cv::Size size;
  Box extent;

  // A raster of that step that covers the box.
  static Raster Over(const Box& extent, double step);

  // The nearest pixel to a point outside.
  cv::Point PixelAt(Point point) const;
  cv::Rect PixelsIn(const Box& box) const;
  // For each column and each row of a finer image's `pixels`, ours that holds its centre.
  std::pair<std::vector<int>, std::vector<int>> IndicesOf(cv::Rect pixels, double downsample) const;
  Point CornerOf(cv::Point pixel) const;
  Box BoxOf(cv::Rect pixels) const { return {CornerOf(pixels.tl()), CornerOf(pixels.br())}; }
};

// A part of a slide: the pixels that are not zero.
struct Mask {
  Raster raster;
  cv::Mat pixels;

  static Mask Full(const Box& extent);
  // The pixels whose centres lie in the shape.
  static Mask Of(const Shape& shape, const Raster& raster);

  bool Contains(Point point) const;
  // The bounds of the part within `box`, to the pixel.
  Box BoundsWithin(const Box& box) const;
  // In square level-0 pixels.
  double Area() const;

  // Follows the pixels' edges, so it has the mask's area and holds the same points. The rings
  // never touch if RemoveCornerContacts() was called.
  Shape Outline() const;
  // Clears one of each two pixels that meet only at a corner.
  void RemoveCornerContacts();
};

}  // namespace cdscore
