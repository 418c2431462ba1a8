#include "cdscore/image/mask.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace cdscore {
namespace {

// Walks along pixel edges with the mask on the right, from the corner `start`.
Ring TraceEdges(const Mask& mask, cv::Point start, cv::Point first_heading) {
  const auto is_set = [&](cv::Point corner, cv::Point diagonal) {
    const cv::Point pixel = corner + (diagonal - cv::Point(1, 1)) / 2;
    return cv::Rect({}, mask.pixels.size()).contains(pixel) && mask.pixels.at<uint8_t>(pixel) != 0;
  };
  Ring ring;
  cv::Point at = start;
  cv::Point heading = first_heading;
  do {
    at += heading;
    const cv::Point right(-heading.y, heading.x);
    const cv::Point next = is_set(at, heading - right)   ? -right
                           : is_set(at, heading + right) ? heading
                                                         : right;
    if (next != heading) ring.push_back(mask.raster.CornerOf(at));
    heading = next;
  } while (at != start || heading != first_heading);
  return ring;
}

}  // namespace

Raster Raster::Over(const Box& extent, double step) {
  const auto count = [&](double length) { return std::max(cvRound(length / step), 1); };
  return {extent.min, step, {count(extent.Width()), count(extent.Height())}, extent};
}

cv::Point Raster::PixelAt(Point point) const {
  return {static_cast<int>(std::clamp((point.x - origin.x) / step, 0.0, size.width - 1.0)),
          static_cast<int>(std::clamp((point.y - origin.y) / step, 0.0, size.height - 1.0))};
}

cv::Rect Raster::PixelsIn(const Box& box) const {
  constexpr Point kHair{1e-6, 1e-6};
  if (box.max.x <= extent.min.x || box.max.y <= extent.min.y || box.min.x >= extent.max.x ||
      box.min.y >= extent.max.y) {
    return {};
  }
  return {PixelAt(box.min), PixelAt(box.max - kHair) + cv::Point(1, 1)};
}

std::pair<std::vector<int>, std::vector<int>> Raster::IndicesOf(cv::Rect pixels,
                                                                double downsample) const {
  std::vector<int> columns;
  std::vector<int> rows;
  for (int x = pixels.x; x < pixels.br().x; ++x)
    columns.push_back(PixelAt({(x + 0.5) * downsample, 0}).x);
  for (int y = pixels.y; y < pixels.br().y; ++y)
    rows.push_back(PixelAt({0, (y + 0.5) * downsample}).y);
  return {columns, rows};
}

Point Raster::CornerOf(cv::Point pixel) const {
  const auto along = [&](int index, int count, double start, double low, double high) {
    return index <= 0 ? low : index >= count ? high : start + index * step;
  };
  return {along(pixel.x, size.width, origin.x, extent.min.x, extent.max.x),
          along(pixel.y, size.height, origin.y, extent.min.y, extent.max.y)};
}

Mask Mask::Full(const Box& extent) {
  return {Raster::Over(extent, std::max(extent.Width(), extent.Height())),
          cv::Mat(1, 1, CV_8U, cv::Scalar(255))};
}

Mask Mask::Of(const Shape& shape, const Raster& raster) {
  const auto rows =
      Crossings(shape, raster.origin.y + raster.step / 2, raster.step, raster.size.height);
  Mask mask{raster, cv::Mat::zeros(raster.size, CV_8U)};
  const auto column_at = [&](double x) {
    return static_cast<int>(std::clamp<double>(std::ceil((x - raster.origin.x) / raster.step - 0.5),
                                               0, raster.size.width));
  };
  for (int y = 0; y < raster.size.height; ++y) {
    for (size_t i = 1; i < rows[y].size(); i += 2) {
      uint8_t* row = mask.pixels.ptr(y);
      std::fill(row + column_at(rows[y][i - 1]), row + column_at(rows[y][i]), 255);
    }
  }
  return mask;
}

bool Mask::Contains(Point point) const {
  return raster.extent.Contains(point) && pixels.at<uint8_t>(raster.PixelAt(point)) != 0;
}

Box Mask::BoundsWithin(const Box& box) const {
  const cv::Rect window = raster.PixelsIn(box);
  const cv::Rect found = window.empty() ? window : cv::boundingRect(pixels(window));
  if (found.empty()) return {};
  const Box bounds = raster.BoxOf(found + window.tl());
  return {{std::max(bounds.min.x, box.min.x), std::max(bounds.min.y, box.min.y)},
          {std::min(bounds.max.x, box.max.x), std::min(bounds.max.y, box.max.y)}};
}

double Mask::Area() const {
  // Outer rows and columns have their own sizes.
  const auto cuts = [](int count) { return std::array{0, 1, std::max(count - 1, 1), count}; };
  const auto xs = cuts(pixels.cols);
  const auto ys = cuts(pixels.rows);
  double area = 0;
  for (size_t i = 0; i < 9; ++i) {
    const cv::Rect part(cv::Point(xs[i % 3], ys[i / 3]), cv::Point(xs[i % 3 + 1], ys[i / 3 + 1]));
    if (part.empty()) continue;
    const Box box = raster.BoxOf(part);
    area += box.Width() * box.Height() / part.area() * cv::countNonZero(pixels(part));
  }
  return area;
}

Shape Mask::Outline() const {
  // OpenCV's contours run through pixel centres; they only tell where each ring starts.
  std::vector<std::vector<cv::Point>> contours;
  std::vector<cv::Vec4i> links;  // next, previous, first hole, parent
  cv::findContours(pixels, contours, links, cv::RETR_CCOMP, cv::CHAIN_APPROX_NONE);
  const auto topmost = [&](size_t i) {
    return std::ranges::min(contours[i], {}, [](cv::Point p) { return std::pair(p.y, p.x); });
  };
  Shape shape;
  for (size_t i = contours.size(); i-- > 0;) {
    if (links[i][3] >= 0) continue;
    Polygon& polygon = shape.emplace_back(TraceEdges(*this, topmost(i), {1, 0}));
    for (int hole = links[i][2]; hole >= 0; hole = links[hole][0]) {
      polygon.holes.push_back(TraceEdges(*this, topmost(hole) + cv::Point(1, 1), {-1, 0}));
    }
  }
  return shape;
}

void Mask::RemoveCornerContacts() {
  if (pixels.cols < 2 || pixels.rows < 2) return;
  for (bool changed = true; changed;) {
    changed = false;
    for (int y = 1; y < pixels.rows; ++y) {
      const uint8_t* above = pixels.ptr(y - 1);
      uint8_t* row = pixels.ptr(y);
      for (int x = 1; x < pixels.cols; ++x) {
        if (row[x] == row[x - 1] || row[x] != above[x - 1] || row[x - 1] != above[x]) continue;
        row[x] = row[x - 1] = 0;
        changed = true;
      }
    }
  }
}

}  // namespace cdscore
