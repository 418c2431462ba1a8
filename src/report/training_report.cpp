#include "cdscore/report/training_report.h"

#include <algorithm>
#include <functional>

#include "cdscore/core/format.h"

namespace cdscore {
namespace {

Figure FigureOf(const Epoch& epoch, const std::string& source, const std::string& name) {
  const auto found = std::ranges::find(epoch.validation, source, &SourceFigures::source);
  return found == epoch.validation.end() ? std::nullopt : ValueOf(found->figures, name);
}

Plot::Series Course(const std::vector<Epoch>& history, const std::string& name,
                    const std::function<Figure(const Epoch&)>& figure, size_t colour) {
  Plot::Series series{name, SeriesColour(colour),
                      history.size() > 2 ? Plot::Style::kLine : Plot::Style::kDots};
  for (const Epoch& epoch : history)
    series.points.push_back({1.0 * epoch.step, figure(epoch).value_or(NAN)});
  return series;
}

}  // namespace

Table ValidationTable(const std::vector<Epoch>& history, const Epoch& kept) {
  const bool fine_tuned = history.front().step == 0;
  Table table{{"data set", "figure", "after"}};
  if (fine_tuned) table.columns.insert(table.columns.begin() + 2, "before");
  for (const auto& [source, figures] : kept.validation) {
    for (const NamedFigure& figure : figures) {
      std::vector<Json> row = {source, figure.name};
      if (fine_tuned) row.push_back(OrNull(FigureOf(history.front(), source, figure.name)));
      row.push_back(OrNull(figure.value));
      table.rows.push_back(row);
    }
  }
  return table;
}

Page TrainingReport(const std::string& model_name, const std::vector<Epoch>& history,
                    const Epoch& kept, const std::string& verdict,
                    const std::vector<std::string>& warnings) {
  Page page("Training of " + model_name,
            Format("The model is that of step {}.", Display(kept.step)));
  if (!verdict.empty()) page.Paragraph(verdict);
  page.Warnings(warnings);
  if (kept.validation.empty()) {
    page.Warnings(
        {"Nothing was set aside for validation, so nothing here says how good the model is."});
  } else {
    page.Paragraph(
        "Figures are on the validation images, which also chose the thresholds, so they flatter a "
        "little. Cells are matched within 5.75 µm.");
    page.AddTable(ValidationTable(history, kept), Page::Width::kHalf);
  }
  if (history.size() > 1)
    page.AddPlot({"Step", "Loss", {Course(history, "", &Epoch::loss, 0)}},
                 "The mean loss of each epoch.", "plots/loss");
  for (int number = 1; const SourceFigures& validated : kept.validation) {
    Plot plot{"Step", validated.source};
    for (const NamedFigure& figure : validated.figures) {
      if (figure.name == "mae" || figure.name == "bias") continue;
      const auto figure_of = [&](const Epoch& epoch) {
        return FigureOf(epoch, validated.source, figure.name);
      };
      plot.series.push_back(Course(history, figure.name, figure_of, plot.series.size()));
    }
    page.AddPlot(plot, Format("Validation on {}.", validated.source),
                 Format("plots/validation-{}", number++));
  }
  return page;
}

}  // namespace cdscore
