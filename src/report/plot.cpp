#include "cdscore/report/plot.h"

#include <cmath>

#include "cdscore/core/text.h"
#include "cdscore/report/markup.h"

namespace cdscore {
namespace {

constexpr double kWidth = 520;
constexpr double kHeight = 350;
constexpr Box kFrame{{68, 30}, {kWidth - 20, kHeight - 48}};

struct Axis {
  double low;
  double high;
  double step = 1;

  Axis(double least, double most) : low(least), high(most) {
    if (!(low <= high)) low = high = 0;
    if (high - low < 1e-9 * (1 + std::abs(high))) high = low + 1;
    step = RoundNumberUpTo((high - low) / 3.5);
    low = std::floor(low / step + 1e-9) * step;
    high = std::ceil(high / step - 1e-9) * step;
  }
  double Share(double value) const { return (value - low) / (high - low); }
  int Ticks() const { return static_cast<int>(std::lround((high - low) / step)) + 1; }
  double Tick(int index) const { return low + index * step; }
  std::string Label(int index) const {
    return Readable(Tick(index),
                    std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-9))));
  }
};

std::string Text(Point at, const char* anchor, const std::string& text,
                 const std::string& colour = "#343a40") {
  return Element("text", {{"x", at.x}, {"y", at.y}, {"text-anchor", anchor}, {"fill", colour}},
                 Escape(text));
}

std::string Line(Point from, Point to, const char* colour, const char* dashes = "none") {
  return Element("line", {{"x1", from.x},
                          {"y1", from.y},
                          {"x2", to.x},
                          {"y2", to.y},
                          {"stroke", colour},
                          {"stroke-dasharray", dashes}});
}

class Canvas {
 public:
  explicit Canvas(const Box& data) : x_(data.min.x, data.max.x), y_(data.min.y, data.max.y) {}

  Point At(Point value) const {
    return {kFrame.min.x + x_.Share(value.x) * kFrame.Width(),
            kFrame.max.y - y_.Share(value.y) * kFrame.Height()};
  }

  std::string Grid() const {
    std::string svg;
    for (int i = 0; i < x_.Ticks(); ++i) {
      const Point foot = At({x_.Tick(i), y_.low});
      svg += Line(foot, {foot.x, kFrame.min.y}, i == 0 ? "#868e96" : "#e9ecef") +
             Text(foot + Point{0, 18}, "middle", x_.Label(i));
    }
    for (int i = 0; i < y_.Ticks(); ++i) {
      const Point foot = At({x_.low, y_.Tick(i)});
      svg += Line(foot, {kFrame.max.x, foot.y}, i == 0 ? "#868e96" : "#e9ecef") +
             Text(foot + Point{-6, 4}, "end", y_.Label(i));
    }
    return svg;
  }

  std::string Draw(const Plot::Series& series) const {
    using enum Plot::Style;
    const std::vector<Point>& points = series.points;
    const double bar = points.size() > 1 ? At(points[1]).x - At(points[0]).x : 20;
    std::string path;
    bool pen_down = false;
    for (const Point point : points) {
      const bool continues = std::exchange(pen_down, !std::isnan(point.y));
      if (!pen_down) continue;
      const std::string place = FormatNumber(At(point).x, 1) + " " + FormatNumber(At(point).y, 1);
      if (series.style == kDots || series.style == kBars) {
        path += "M" + place + (series.style == kDots ? "h0" : "V" + FormatNumber(At({0, 0}).y, 1));
      } else {
        path += (continues ? "L" : "M") + place;
      }
    }
    const std::array widths = {2.0, 1.0, 6.0, 0.9 * bar};
    const std::array opacities = {1.0, 0.35, 0.55, 0.7};
    const auto style = static_cast<size_t>(series.style);
    return Element("path", {{"d", path},
                            {"fill", "none"},
                            {"stroke", HexColour(series.colour)},
                            {"stroke-width", widths.at(style)},
                            {"stroke-opacity", opacities.at(style)},
                            {"stroke-linejoin", "round"},
                            {"stroke-linecap", series.style == kBars ? "butt" : "round"}});
  }

 private:
  Axis x_;
  Axis y_;
};

Box Extent(const Plot& plot) {
  Box data = plot.includes;
  for (const Plot::Series& series : plot.series) {
    for (const Point point : series.points) {
      if (!std::isnan(point.y)) data.Add(point);
    }
  }
  if (data.Empty()) data.Add({0, 0});
  for (const Plot::Rule& rule : plot.x_rules) data.Add({rule.value, data.min.y});
  for (const Plot::Rule& rule : plot.y_rules) data.Add({data.min.x, rule.value});
  return data;
}

}  // namespace

uint32_t SeriesColour(size_t index) {
  static constexpr std::array<uint32_t, 6> kColours = {0x0072b2, 0xd55e00, 0x009e73,
                                                       0xcc79a7, 0xe69f00, 0x56b4e9};
  return kColours.at(index % kColours.size());
}

double RoundNumberUpTo(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

std::string Plot::ToSvg() const {
  const Canvas canvas(Extent(*this));
  std::string svg =
      Element("rect", {{"width", kWidth}, {"height", kHeight}, {"fill", "white"}}) + canvas.Grid();
  for (const Rule& rule : x_rules) {
    const double x = canvas.At({rule.value, 0}).x;
    svg += Line({x, kFrame.min.y}, {x, kFrame.max.y}, "#868e96", "4 3") +
           Text({x - 4, kFrame.min.y + 13}, "end", rule.label, "#6c757d");
  }
  for (const Rule& rule : y_rules) {
    const double y = canvas.At({0, rule.value}).y;
    svg += Line({kFrame.min.x, y}, {kFrame.max.x, y}, "#868e96", "4 3") +
           Text({kFrame.max.x - 3, y - 4}, "end", rule.label, "#6c757d");
  }
  std::string legend;
  for (const Series& one : series) {
    svg += canvas.Draw(one);
    if (one.name.empty()) continue;
    legend +=
        Element("tspan", {{"fill", HexColour(one.colour)}, {"dx", legend.empty() ? 0.0 : 12.0}},
                "&#9632; " + Escape(one.name));
  }
  svg += Element("text", {{"x", kFrame.min.x}, {"y", 18}}, legend);
  svg += Text({kFrame.Centre().x, kHeight - 8}, "middle", x_label);
  svg += Element("g", {{"transform", "rotate(-90)"}},
                 Text({-kFrame.Centre().y, 15}, "middle", y_label));
  return Svg(kWidth, kHeight, svg);
}

Table Plot::Data() const {
  Table table{{"series", x_label, y_label}};
  for (const Series& one : series) {
    for (const Point point : one.points)
      table.rows.push_back({one.name, point.x, std::isnan(point.y) ? Json() : Json(point.y)});
  }
  return table;
}

}  // namespace cdscore
