#include "cdscore/report/mask_report.h"

#include "cdscore/core/format.h"
#include "cdscore/report/comparison.h"

namespace cdscore {
namespace {

void AddPlots(Page& page, const MaskOutcomes& outcomes) {
  const std::string label = Measure::PositiveArea().label;
  const auto [marked, measured] = MarkedAndMeasuredPercents(outcomes);
  if (marked.size() > 1)
    AddComparisonPlots(page, {"Marked cells that are positive (%)", label, marked, measured},
                       "percents");
  Plot::Series dots{.style = Plot::Style::kDots};
  for (const MaskOutcome* outcome : outcomes) {
    if (outcome->count) dots.points.push_back({1.0 * *outcome->count, outcome->Percent()});
  }
  if (dots.points.size() > 1)
    page.AddPlot({"True immune count", label, {dots}}, "Each dot is an image.", "plots/counts");
}

}  // namespace

std::string ProtocolText(const MaskEvaluation& evaluation) {
  return Format(
      "{}percent compares the positive share of the {} with that of the marked cells. {} marks on "
      "background are in neither sensitivity nor specificity.{}",
      SampleText(evaluation.protocol, evaluation.method.method), evaluation.method.denominator,
      evaluation.MarksOnBackground(), IntervalText(evaluation.protocol));
}

Page MaskEvaluationReport(const MaskEvaluation& evaluation) {
  Page page("Evaluation of masks", ProtocolText(evaluation));
  page.Warnings(evaluation.warnings);
  page.AddTable(FigureTable(evaluation.figures));
  AddPlots(page, PointersTo(evaluation.images));
  page.Heading("By image");
  page.AddTable(ImageTable(evaluation));
  return page;
}

}  // namespace cdscore
