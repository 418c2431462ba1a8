#pragma once

#include "cdscore/core/geometry.h"
#include "cdscore/io/table.h"

namespace cdscore {

// A two-dimensional plot, drawn as SVG.
struct Plot {
  enum class Style : uint8_t { kLine, kFaintLine, kDots, kBars };

  struct Series {
    std::string name;  // for the legend; may be empty
    uint32_t colour = 0x343a40;
    Style style = Style::kLine;
    std::vector<Point> points;  // a y of NaN breaks a line
  };
  // A dashed line across the plot.
  struct Rule {
    double value = 0;
    std::string label;
  };

  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  std::vector<Rule> x_rules;
  std::vector<Rule> y_rules;
  Box includes;  // the axes cover this as well as the data

  std::string ToSvg() const;
  Table Data() const;
};

// For series that stand for no cell class.
uint32_t SeriesColour(size_t index);

// The largest of 1, 2 and 5 times a power of ten that does not exceed `limit`.
double RoundNumberUpTo(double limit);

}  // namespace cdscore
