#include "cdscore/report/study_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "cdscore/core/text.h"
#include "cdscore/metrics/statistics.h"

namespace cdscore {
namespace {

struct Setting {
  std::string experiment;
  std::string trained_on;
  int size = 0;
  std::string tested_on;
  auto operator<=>(const Setting&) const = default;
};

// One figure's value in each repeat.
using Repeats = std::map<Setting, std::vector<double>>;

std::vector<std::pair<std::string, Repeats>> ByFigure(const std::vector<StudyRow>& rows) {
  std::vector<std::pair<std::string, Repeats>> figures;
  const bool has_ap = std::ranges::any_of(
      rows, [](const StudyRow& row) { return ValueOf(row.figures, "map").has_value(); });
  for (const NamedFigure& shown : rows.at(0).figures) {
    const std::string& name = shown.name;
    if (!name.starts_with(has_ap ? "ap_" : "count_")) continue;
    Repeats repeats;
    for (const StudyRow& row : rows) {
      if (const Figure value = ValueOf(row.figures, name))
        repeats[{row.experiment, row.trained_on, row.size, row.tested_on}].push_back(*value);
    }
    if (!repeats.empty()) figures.emplace_back(name, std::move(repeats));
  }
  return figures;
}

std::string MeanAndDeviation(const std::vector<double>& values) {
  return Readable(Mean(values), 2) +
         (values.size() > 1 ? " ± " + Readable(Deviation(values), 2) : "");
}

// The least-squares a + b ln(size) through the points.
std::vector<Point> FittedCurve(const std::vector<Point>& points) {
  std::vector<double> logs;
  std::vector<double> values;
  for (const Point point : points) {
    logs.push_back(std::log(point.x));
    values.push_back(point.y);
  }
  const double slope =
      Pearson(logs, values).value_or(0) *
      Ratio(Deviation(values).value_or(0), Deviation(logs).value_or(0)).value_or(0);
  constexpr int kSteps = 40;
  std::vector<Point> curve;
  for (int step = 0; step <= kSteps; ++step) {
    const double size = std::lerp(points.front().x, points.back().x, 1.0 * step / kSteps);
    curve.push_back(
        {size, Mean(values).value_or(0) + slope * (std::log(size) - Mean(logs).value_or(0))});
  }
  return curve;
}

std::set<std::string> TestedOn(const Repeats& repeats) {
  std::set<std::string> indications;
  for (const auto& [setting, values] : repeats) indications.insert(setting.tested_on);
  return indications;
}

// For each indication the means, a bar of one deviation around each, and a fitted curve. Its place
// in `all` gives its colour, which is then the same in every plot.
Plot BySize(const Repeats& repeats, const std::set<std::string>& all, const std::string& experiment,
            const std::string& label) {
  std::map<std::string, std::array<std::vector<Point>, 2>> means_and_bars;
  for (const auto& [setting, values] : repeats) {
    if (setting.experiment != experiment) continue;
    const Point mean{1.0 * setting.size, Mean(values).value_or(0)};
    const Point spread{0, Deviation(values).value_or(0)};
    auto& [means, bars] = means_and_bars[setting.tested_on];
    means.push_back(mean);
    bars.insert(bars.end(), {mean - spread, mean + spread, {mean.x, NAN}});
  }
  Plot plot{"Training groups of the source", label};
  for (const auto& [indication, points] : means_and_bars) {
    const uint32_t colour = SeriesColour(std::distance(all.begin(), all.find(indication)));
    plot.series.insert(plot.series.end(),
                       {{indication, colour, Plot::Style::kDots, points[0]},
                        {"", colour, Plot::Style::kFaintLine, points[1]},
                        {"", colour, Plot::Style::kLine, FittedCurve(points[0])}});
  }
  return plot;
}

// Each fine-tuned model less the model that it came from.
Repeats Gains(const Repeats& repeats) {
  Repeats gains;
  for (const auto& [setting, after] : repeats) {
    const auto before =
        repeats.find({"ablation", setting.trained_on, setting.size, setting.tested_on});
    if (setting.experiment != "fine_tuning" || before == repeats.end() ||
        before->second.size() != after.size())
      continue;
    std::ranges::transform(after, before->second, back_inserter(gains[setting]), std::minus());
  }
  return gains;
}

// Rows are models, and columns the indications that they were tested on.
Table Crossed(const std::string& figure, const Repeats& repeats, bool matrix) {
  const std::set<std::string> tested = TestedOn(repeats);
  std::map<std::tuple<std::string, int, std::string>, std::map<std::string, std::string>> models;
  for (const auto& [setting, values] : repeats) {
    if ((setting.experiment == "matrix") != matrix) continue;
    models[{setting.trained_on, setting.size, setting.experiment}][setting.tested_on] =
        MeanAndDeviation(values);
  }
  Table table{{figure}};
  table.columns.insert(table.columns.end(), tested.begin(), tested.end());
  for (auto& [model, cells] : models) {
    const auto& [indication, size, experiment] = model;
    std::vector<Json>& row =
        table.rows.emplace_back(1, std::to_string(size) + " " + indication +
                                       (experiment == "fine_tuning" ? " + 1 target" : ""));
    for (const std::string& column : tested) row.emplace_back(cells[column]);
  }
  return table;
}

}  // namespace

Table StudySummary(const std::vector<StudyRow>& rows) {
  Table table{
      {"figure", "experiment", "trained_on", "size", "tested_on", "repeats", "mean", "deviation"}};
  for (const auto& [figure, repeats] : ByFigure(rows)) {
    for (const auto& [setting, values] : repeats) {
      table.rows.push_back({figure, setting.experiment, setting.trained_on, setting.size,
                            setting.tested_on, values.size(), OrNull(Mean(values)),
                            OrNull(Deviation(values))});
    }
  }
  return table;
}

Page StudyReport(const std::vector<StudyRow>& rows, const std::string& protocol) {
  Page page(
      "Study",
      protocol +
          " Figures are the mean and the deviation over repeats; curves are a + b ln(groups).");
  for (const auto& [figure, repeats] : ByFigure(rows)) {
    page.Heading(figure);
    const std::set<std::string> all = TestedOn(repeats);
    if (const Plot plot = BySize(repeats, all, "ablation", figure); !plot.series.empty()) {
      page.AddPlot(plot, "The ablation on the source, and its deployment on the other indications.",
                   "plots/ablation-" + figure);
    }
    if (const Plot plot = BySize(Gains(repeats), all, "fine_tuning", "Change in " + figure);
        !plot.series.empty()) {
      page.AddPlot(plot, "What fine-tuning on one group of the target changes.",
                   "plots/fine-tuning-" + figure);
    }
    for (const bool matrix : {false, true}) {
      const Table table =
          Crossed(matrix ? "train by test" : "deployed and fine-tuned", repeats, matrix);
      if (!table.rows.empty()) page.AddTable(table);
    }
  }
  return page;
}

}  // namespace cdscore
