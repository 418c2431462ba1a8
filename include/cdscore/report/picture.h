#pragma once

#include <string>
#include <vector>

#include "cdscore/slide/snapshot.h"

namespace cdscore {

// A snapshot with marks on it, drawn as SVG. Places are level-0 pixels.
class Picture {
 public:
  // `width` is about the number of screen pixels that it will be shown on.
  Picture(const Snapshot& snapshot, Mpp mpp, double width);

  struct Pen {
    uint32_t colour = 0;
    double width = 1.5;
    double fill_opacity = 0;
  };
  void Outline(const Shape& shape, Pen pen);
  void Lines(const std::vector<Ring>& lines, Pen pen);
  void Circle(Point centre, Microns radius, Pen pen);
  void Label(Point centre, const std::string& text);
  void Overlay(const cv::Mat& rgb, const Box& extent);

  // Adds the scale bar.
  std::string ToSvg() const;

 private:
  Point OnScreen(Point point) const { return (point - extent_.min) * scale_; }
  void AppendPath(std::string& path, const Ring& points) const;
  void AddPath(const std::string& path, Pen pen);
  void AddImage(const std::string& url, const Box& extent);

  Box extent_;
  Mpp mpp_;
  double scale_;
  std::string svg_;
};

}  // namespace cdscore
