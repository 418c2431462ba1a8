#include "cdscore/report/comparison.h"

#include <algorithm>

#include "cdscore/core/format.h"

namespace cdscore {

Table FigureTable(const NamedFigures& figures) {
  Table table{{"figure", "value", "95% from", "to"}};
  for (const auto& [name, value, interval] : figures) {
    if (value)
      table.rows.push_back({name, *value, interval ? Json(interval->low) : Json(),
                            interval ? Json(interval->high) : Json()});
  }
  return table;
}

void AddComparisonPlots(Page& page, const Comparison& comparison, const std::string& scatter_name,
                        const std::string& suffix) {
  Plot scatter{.x_label = comparison.reference_label,
               .y_label = comparison.measured_label,
               .series = {{.style = Plot::Style::kFaintLine}, {.style = Plot::Style::kDots}}};
  Plot differences{.x_label = "Mean of both",
                   .y_label = "Difference from the reference",
                   .series = {{.style = Plot::Style::kDots}}};
  double most = 1;
  for (size_t i = 0; i < comparison.reference.size(); ++i) {
    const double reference = comparison.reference[i];
    const double measured = comparison.measured[i];
    scatter.series[1].points.push_back({reference, measured});
    differences.series[0].points.push_back({(reference + measured) / 2, measured - reference});
    most = std::max({most, reference, measured});
  }
  scatter.series[0].points = {{0, 0}, {most, most}};
  const CountAgreement agreement = CompareCounts(comparison.reference, comparison.measured);
  for (const auto& [figure, label] : {std::pair(agreement.lower_limit, "lower limit"),
                                      {agreement.bias, "bias"},
                                      {agreement.upper_limit, "upper limit"}}) {
    if (figure) differences.y_rules.push_back({*figure, label});
  }
  page.AddPlot(scatter, "Each dot is an image.", "plots/" + scatter_name + suffix);
  page.AddPlot(differences, "Bland-Altman plot, with the limits of agreement.",
               "plots/bland-altman" + suffix);
}

std::string SampleText(const EvaluationProtocol& protocol, const std::string& method) {
  std::string text = Format("Protocol: {} images in {} groups", Display(protocol.images),
                            Display(protocol.groups));
  if (protocol.split) text += Format(" (split {})", *protocol.split);
  if (!method.empty()) text += ", method " + method;
  if (protocol.model)
    text += Format(", model {} in {}", protocol.model->name, protocol.model->precision);
  return text + ". ";
}

std::string IntervalText(const EvaluationProtocol& protocol) {
  if (protocol.groups < 2) return "";
  return Format(" Intervals are from {} bootstrap draws of whole groups.",
                Display(kBootstrapDraws));
}

}  // namespace cdscore
