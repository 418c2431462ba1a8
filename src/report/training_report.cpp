#include "cdscore/report/training_report.h"

namespace cdscore {
namespace {

Plot::Series Course(const Json& history, const std::string& name, const Json::json_pointer& figure,
                    size_t colour) {
  Plot::Series series{name, SeriesColour(colour),
                      history.size() > 2 ? Plot::Style::kLine : Plot::Style::kDots};
  for (const Json& epoch : history)
    series.points.push_back({epoch.at("step"), NumberAt(epoch, figure.to_string()).value_or(NAN)});
  return series;
}

}  // namespace

Table ValidationTable(const Json& history, const Json& kept) {
  const bool fine_tuned = history.front().at("step") == 0;
  Table table{{"data set", "figure", "after"}};
  if (fine_tuned) table.columns.insert(table.columns.begin() + 2, "before");
  for (const auto& [source, figures] : kept.at("validation").items()) {
    for (const auto& [name, value] : figures.items()) {
      std::vector<Json>& row = table.rows.emplace_back(std::vector<Json>{source, name});
      if (fine_tuned)
        row.push_back(history.front().at("validation").at(source).value(name, Json()));
      row.push_back(value);
    }
  }
  return table;
}

Page TrainingReport(const std::string& model_name, const Json& history, const Json& kept,
                    const std::string& verdict, const std::vector<std::string>& warnings) {
  Page page("Training of " + model_name,
            Format("The model is that of step {}.", Display(kept.at("step"))));
  if (!verdict.empty()) page.Paragraph(verdict);
  page.Warnings(warnings);
  if (kept.at("validation").empty()) {
    page.Warnings(
        {"Nothing was set aside for validation, so nothing here says how good the model is."});
  } else {
    page.Paragraph(
        "Figures are on the validation images, which also chose the thresholds, so they flatter a "
        "little. Cells are matched within 5.75 µm.");
    page.AddTable(ValidationTable(history, kept), Page::Width::kHalf);
  }
  if (history.size() > 1)
    page.AddPlot({"Step", "Loss", {Course(history, "", Json::json_pointer("/loss"), 0)}},
                 "The mean loss of each epoch.", "plots/loss");
  for (int number = 1; const auto& [source, figures] : kept.at("validation").items()) {
    Plot plot{"Step", source};
    for (const auto& [name, value] : figures.items()) {
      if (name != "mae" && name != "bias")
        plot.series.push_back(Course(
            history, name, Json::json_pointer("/validation") / source / name, plot.series.size()));
    }
    page.AddPlot(plot, Format("Validation on {}.", source),
                 "plots/validation-" + std::to_string(number++));
  }
  return page;
}

}  // namespace cdscore
