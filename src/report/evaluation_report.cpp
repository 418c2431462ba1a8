#include "cdscore/report/evaluation_report.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/report/comparison.h"
#include "cdscore/report/picture.h"

namespace cdscore {
namespace {

constexpr Microns kFieldSide{128};

const Legend& KindLegend() {
  static const Legend kLegend = {{0x00b050, "hit"},
                                 {0xf59f00, "wrong class"},
                                 {0x1c7ed6, "missed"},
                                 {0xe03131, "false"},
                                 {0x15aabf, "found, and not judged"}};
  return kLegend;
}

std::vector<std::pair<Point, ErrorField::Kind>> Judge(const Cells& truth, const Cells& predictions,
                                                      std::span<const int> partners,
                                                      const Completeness& complete) {
  using enum ErrorField::Kind;
  std::vector<std::pair<Point, ErrorField::Kind>> marks;
  std::vector<bool> found(truth.size());
  for (size_t i = 0; i < predictions.size(); ++i) {
    const CellClass said = predictions[i].type;
    if (partners[i] == Matcher::kUnpaired) {
      if (!IsClassified(said) || complete[Index(said)])
        marks.emplace_back(predictions[i].centre, kFalse);
      continue;
    }
    found[partners[i]] = true;
    const CellClass actual = truth[partners[i]].type;
    ErrorField::Kind kind = !IsClassified(actual) || actual == said ? kHit : kWrongClass;
    if (actual == CellClass::kDiverse) kind = kUnjudged;
    marks.emplace_back(predictions[i].centre, kind);
  }
  for (size_t i = 0; i < truth.size(); ++i) {
    if (!found[i] && truth[i].type != CellClass::kDiverse)
      marks.emplace_back(truth[i].centre, kMissed);
  }
  return marks;
}

Plot PrecisionRecall(const CellEvaluation& evaluation, const ScoreCurve& curve) {
  Plot plot{.x_label = "Recall", .y_label = "Precision", .includes = {{0, 0}, {1, 1}}};
  for (const auto& [type, metrics] : evaluation.total.classes) {
    if (!metrics.ap) continue;
    std::vector<Point> points;
    for (int step = 0; step <= ScoreCurve::kSteps; ++step) {
      const Hits hits = curve.At(type, step);
      if (const Figure precision = hits.Precision())
        points.push_back({hits.Recall().value_or(0), *precision});
    }
    const std::string name =
        Format("{}, AP {}", evaluation.classes.Name(type), Readable(metrics.ap, 2));
    plot.series.push_back({name, ColourOf(type), Plot::Style::kLine, points});
    const Point chosen{metrics.recall.value_or(0), metrics.precision.value_or(NAN)};
    plot.series.push_back({"", ColourOf(type), Plot::Style::kDots, {chosen}});
  }
  return plot;
}

}  // namespace

ErrorField ErrorField::Worst(const Cells& truth, const Cells& predictions,
                             std::span<const int> partners, const Completeness& complete, Mpp mpp) {
  ErrorField field{.mpp = mpp, .marks = Judge(truth, predictions, partners, complete)};
  const double side = mpp.ToPixels(kFieldSide);
  std::map<Point, int> errors;
  for (const auto& [place, kind] : field.marks) {
    if (kind == kHit || kind == kUnjudged) continue;
    const Point corner = Point{std::floor(place.x / side), std::floor(place.y / side)} * side;
    if (++errors[corner] <= field.errors) continue;
    field.errors = errors[corner];
    field.snapshot.extent = {corner, corner + Point{side, side}};
  }
  std::erase_if(field.marks,
                [&](const auto& mark) { return !field.snapshot.extent.Contains(mark.first); });
  field.marks.shrink_to_fit();
  return field;
}

Table HeadlineTable(const CellEvaluation& evaluation) {
  NamedFigures figures = evaluation.figures;
  for (const auto& [type, metrics] : evaluation.total.classes) {
    const std::string prefix = Format("classes.{}.", evaluation.classes.Name(type));
    const auto last = std::ranges::find(figures, prefix + "ap_fine", &NamedFigure::name);
    if (last != figures.end())
      figures.insert(last + 1, {prefix + "best_threshold", metrics.best_threshold});
  }
  return FigureTable(figures);
}

Table PaperTable(const CellEvaluation& evaluation) {
  Table table{{"indication", "class", "ap", "paper_ap"}};
  for (const auto& [name, metrics, published] : evaluation.per_indication) {
    const auto paper_ap = published;
    if (!paper_ap) continue;
    for (const CellClass type : kBuiltInClasses)
      table.rows.push_back({name, evaluation.classes.Name(type),
                            OrNull(metrics.classes.at(type).ap), (*paper_ap)[Index(type)]});
  }
  return table;
}

Table ConfusionTable(const Confusion& confusion, const ClassSet& classes,
                     const std::string& corner) {
  const auto slots = ConfusionSlots(classes);
  Table table{{corner}};
  for (const auto& [row, name] : slots) {
    table.columns.push_back(name);
    std::vector<Json>& counts = table.rows.emplace_back(1, name);
    for (const auto& [column, unused] : slots) counts.emplace_back(confusion.counts[row][column]);
  }
  return table;
}

std::string MatchingText(const MatchingRecord& matching) {
  return Format("Class-blind one-to-one matching within {} um ({}){}.",
                FormatNumber(matching.radius.value, 3), matching.rule,
                matching.within_fields ? ", inside the annotated fields only" : "");
}

std::string ProtocolText(const CellEvaluation& evaluation) {
  const EvaluationProtocol& protocol = evaluation.protocol;
  return Format(
      "{}{} AP over score steps of 0.1, ap_fine of 0.01. Counts are {} cells per image; qwk is "
      "over LYSTO's bins.{}",
      SampleText(protocol), MatchingText(protocol.matching),
      evaluation.classes.Name(evaluation.classes.Scored()), IntervalText(protocol));
}

Page EvaluationReport(const CellEvaluation& evaluation, const Outcomes& pooled,
                      const std::vector<ErrorField>& worst) {
  const ClassSet& classes = evaluation.classes;
  Page page("Evaluation", ProtocolText(evaluation));
  page.Warnings(evaluation.warnings);
  page.AddTable(HeadlineTable(evaluation), Page::Width::kHalf);
  if (const Plot plot = PrecisionRecall(evaluation, pooled.curve); !plot.series.empty()) {
    page.AddPlot(plot,
                 "Matched afresh at each score threshold. The dots are the predictions as given.",
                 "plots/precision-recall");
  }
  if (evaluation.total.confusion) {
    page.Heading("Confusion");
    page.AddTable(ConfusionTable(*evaluation.total.confusion, classes, "truth \\ predicted"));
  }
  if (const Table paper = PaperTable(evaluation); !paper.rows.empty()) {
    page.Heading("Beside Wilm et al. (2023), Table 1, 22 training images");
    page.AddTable(paper);
  }
  if (pooled.true_counts.size() > 1 && evaluation.total.mean_true_count > 0.0) {
    const std::string& scored = classes.Name(classes.Scored());
    page.Heading("Counts");
    AddComparisonPlots(page,
                       {Format("True {} count", scored), Format("Found {} count", scored),
                        pooled.true_counts, pooled.found_counts},
                       "counts");
  }
  if (!worst.empty()) page.Heading("The worst fields");
  for (const ErrorField& field : worst) {
    Picture picture(field.snapshot, field.mpp, 350);
    Legend legend;
    for (const auto& [place, kind] : field.marks) {
      const auto& key = KindLegend().at(kind);
      picture.Circle(
          place, {kind == ErrorField::kHit ? 1.0 : 4.0},
          {key.first, kind == ErrorField::kHit ? 0.0 : 1.8, kind == ErrorField::kHit ? 1.0 : 0.0});
      if (std::ranges::count(legend, key) == 0) legend.push_back(key);
    }
    std::ranges::sort(legend);
    page.Figure(picture.ToSvg(), field.caption, Page::Width::kThird, legend);
  }
  for (const auto& [entries, title] : {std::pair(&evaluation.per_indication, "By indication"),
                                       {&evaluation.per_group, "By group"},
                                       {&evaluation.per_image, "By image"}}) {
    if (entries->size() < 2) continue;
    page.Heading(title);
    page.AddTable(BreakdownTable(*entries, classes));
  }
  return page;
}

}  // namespace cdscore
