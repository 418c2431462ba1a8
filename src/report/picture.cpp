#include "cdscore/report/picture.h"

#include <algorithm>

#include "cdscore/core/text.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/report/markup.h"
#include "cdscore/report/plot.h"

namespace cdscore {
namespace {

// Dark text with a white rim reads on any tissue.
std::string RimmedText(Point at, const char* anchor, const std::string& text) {
  return Element("text",
                 {{"x", at.x},
                  {"y", at.y},
                  {"text-anchor", anchor},
                  {"font-weight", "bold"},
                  {"stroke", "white"},
                  {"stroke-width", 3},
                  {"stroke-linejoin", "round"},
                  {"paint-order", "stroke"}},
                 Escape(text));
}

}  // namespace

Picture::Picture(const Snapshot& snapshot, Mpp mpp, double width)
    : extent_(snapshot.extent),
      mpp_(mpp),
      scale_(width / std::max(extent_.Width(), extent_.Height() / 1.3)) {
  if (!snapshot.jpeg.empty()) AddImage(DataUrl("image/jpeg", snapshot.jpeg), extent_);
}

void Picture::AddImage(const std::string& url, const Box& extent) {
  const Point corner = OnScreen(extent.min);
  svg_ += Element("image", {{"x", corner.x},
                            {"y", corner.y},
                            {"width", extent.Width() * scale_},
                            {"height", extent.Height() * scale_},
                            {"preserveAspectRatio", "none"},
                            {"href", url}});
}

void Picture::Overlay(const cv::Mat& rgb, const Box& extent) {
  AddImage(DataUrl("image/png", EncodePng(rgb)), extent);
}

void Picture::AppendPath(std::string& path, const Ring& points) const {
  Point last;
  for (size_t i = 0; i < points.size(); ++i) {
    const Point at = OnScreen(points[i]);
    // Detail finer than the screen would only make the page heavy.
    if (i > 0 && i + 1 < points.size() && SquaredDistance(at, last) < 1.5) continue;
    AppendNumber(path.append(i == 0 ? "M" : " "), at.x, 1);
    AppendNumber(path.append(" "), at.y, 1);
    last = at;
  }
}

void Picture::AddPath(const std::string& path, Pen pen) {
  if (path.empty()) return;
  svg_ += Element("path", {{"d", path},
                           {"stroke", HexColour(pen.colour)},
                           {"stroke-width", pen.width},
                           {"stroke-linejoin", "round"},
                           {"fill", HexColour(pen.colour)},
                           {"fill-opacity", pen.fill_opacity},
                           {"fill-rule", "evenodd"}});
}

void Picture::Outline(const Shape& shape, Pen pen) {
  std::string path;
  ForEachRing(shape, [&](const Ring& ring) {
    AppendPath(path, ring);
    path += 'Z';
  });
  AddPath(path, pen);
}

void Picture::Lines(const std::vector<Ring>& lines, Pen pen) {
  std::string path;
  for (const Ring& line : lines) AppendPath(path, line);
  AddPath(path, pen);
}

void Picture::Circle(Point centre, Microns radius, Pen pen) {
  const Point at = OnScreen(centre);
  svg_ += Element("circle", {{"cx", at.x},
                             {"cy", at.y},
                             {"r", mpp_.ToPixels(radius) * scale_},
                             {"stroke", HexColour(pen.colour)},
                             {"stroke-width", pen.width},
                             {"fill", HexColour(pen.colour)},
                             {"fill-opacity", pen.fill_opacity}});
}

void Picture::Label(Point centre, const std::string& text) {
  svg_ += RimmedText(OnScreen(centre) + Point{0, 5}, "middle", text);
}

std::string Picture::ToSvg() const {
  const Point size = OnScreen(extent_.max);
  const double microns = RoundNumberUpTo(mpp_.ToMicrons(extent_.Width() / 4).value);
  const std::string bar = Element("rect", {{"x", 10},
                                           {"y", size.y - 14},
                                           {"width", mpp_.ToPixels({microns}) * scale_},
                                           {"height", 5},
                                           {"stroke", "white"}});
  const std::string length =
      microns >= 1000 ? FormatNumber(microns / 1000, 0) + " mm" : FormatNumber(microns, 2) + " µm";
  return Svg(size.x, size.y, svg_ + bar + RimmedText({10, size.y - 19}, "start", length));
}

}  // namespace cdscore
