#include "cdscore/report/evaluation_report.h"

#include "cdscore/annotation/write.h"
#include "cdscore/core/text.h"
#include "cdscore/report/comparison.h"
#include "cdscore/report/picture.h"

#include <algorithm>
#include <map>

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
    marks.emplace_back(predictions[i].centre, actual == CellClass::kDiverse ? kUnjudged
                                              : !IsClassified(actual) || actual == said
                                                  ? kHit
                                                  : kWrongClass);
  }
  for (size_t i = 0; i < truth.size(); ++i) {
    if (!found[i] && truth[i].type != CellClass::kDiverse)
      marks.emplace_back(truth[i].centre, kMissed);
  }
  return marks;
}

Plot PrecisionRecall(const Json& metrics, const ScoreCurve& curve) {
  Plot plot{.x_label = "Recall", .y_label = "Precision", .includes = {{0, 0}, {1, 1}}};
  for (const CellClass type : kClasses) {
    const std::string name = "/classes/" + Name(type);
    const std::optional<double> ap = NumberAt(metrics, name + "/ap");
    if (!ap) continue;
    std::vector<Point> points;
    for (const ScoreCurve::Step& step : curve.steps) {
      const Hits& hits = step.classes[Index(type)];
      if (const Figure precision = hits.Precision())
        points.push_back({hits.Recall().value_or(0), *precision});
    }
    plot.series.push_back(
        {Name(type) + ", AP " + Readable(ap, 2), ColourOf(type), Plot::Style::kLine, points});
    const Point chosen{NumberAt(metrics, name + "/recall").value_or(0),
                       NumberAt(metrics, name + "/precision").value_or(NAN)};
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

Table HeadlineTable(const Json& metrics) {
  std::vector<std::string> names = {"/detection/precision", "/detection/recall", "/detection/f1"};
  for (const CellClass type : kClasses) {
    for (const char* figure :
         {"/precision", "/recall", "/f1", "/ap", "/ap_fine", "/best_threshold"})
      names.push_back("/classes/" + Name(type) + figure);
  }
  names.insert(names.end(), {"/map", "/map_fine", "/mean_class_f1", "/class_agreement",
                             "/tumor_other_agreement"});
  for (const char* figure :
       {"qwk", "mae", "bias", "lower_limit", "upper_limit", "lin", "pearson", "spearman"})
    names.push_back(std::string("/counts/") + figure);
  return FiguresWithIntervals(metrics, names);
}

Table BreakdownTable(const Json& entries) {
  std::vector<std::pair<std::string, std::string>> columns = {
      {"name", "/name"},
      {"images", "/images"},
      {"detection_f1", "/detection/f1"},
      {"immune_f1", "/classes/immune/f1"},
      {"tumor_f1", "/classes/tumor/f1"},
      {"other_f1", "/classes/other/f1"},
      {"map", "/map"},
      {"mean_true_count", "/counts/mean_true"},
      {"mean_found_count", "/counts/mean_found"},
      {"count_mae", "/counts/mae"}};
  std::erase_if(columns, [&](const auto& column) {
    return std::ranges::all_of(
        entries, [&](const Json& entry) { return At(entry, column.second).is_null(); });
  });
  return TableOf(entries, columns);
}

Table PaperTable(const Json& metrics) {
  Table table{{"indication", "class", "ap", "paper_ap"}};
  for (const Json& entry : At(metrics, "/per_indication")) {
    for (const auto& [name, ap] : At(entry, "/paper_ap").items())
      table.rows.push_back({entry.at("name"), name, At(entry, "/classes/" + name + "/ap"), ap});
  }
  return table;
}

Table ConfusionTable(const Json& confusion, const std::string& corner) {
  Table table{{corner}};
  for (const auto& [found, count] : confusion.front().items()) table.columns.push_back(found);
  for (const auto& [truth, counts] : confusion.items()) {
    std::vector<Json>& row = table.rows.emplace_back(1, truth);
    for (const Json& count : counts) row.push_back(count);
  }
  return table;
}

std::string MatchingText(const Json& protocol) {
  return Format("Class-blind one-to-one matching within {} um ({}){}",
                FormatNumber(protocol.at("radius_um"), 3), TextAt(protocol, "/matching"),
                protocol.at("within_fields") == true ? ", inside the annotated fields only." : ".");
}

std::string ProtocolText(const Json& protocol) {
  return Format(
      "{}{} AP over score steps of 0.1, ap_fine of 0.01. Counts are immune cells per image; qwk is "
      "over LYSTO's bins.{}",
      SampleText(protocol), MatchingText(protocol), IntervalText(protocol));
}

Page EvaluationReport(const Json& metrics, const Outcomes& pooled,
                      const std::vector<ErrorField>& worst) {
  Page page("Evaluation", ProtocolText(metrics.at("protocol")));
  page.Warnings(metrics.at("warnings"));
  page.AddTable(HeadlineTable(metrics), Page::Width::kHalf);
  if (const Plot plot = PrecisionRecall(metrics, pooled.curve); !plot.series.empty()) {
    page.AddPlot(plot,
                 "Matched afresh at each score threshold. The dots are the predictions as given.",
                 "plots/precision-recall");
  }
  if (pooled.images_with_cells > 0) {
    page.Heading("Confusion");
    page.AddTable(ConfusionTable(metrics.at("confusion"), "truth \\ predicted"));
  }
  if (const Table paper = PaperTable(metrics); !paper.rows.empty()) {
    page.Heading("Beside Wilm et al. (2023), Table 1, 22 training images");
    page.AddTable(paper);
  }
  if (pooled.true_counts.size() > 1 && At(metrics, "/counts/mean_true") > 0) {
    page.Heading("Counts");
    AddComparisonPlots(
        page, {"True immune count", "Found immune count", pooled.true_counts, pooled.found_counts},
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
  for (const auto& [key, title] : {std::pair("/per_indication", "By indication"),
                                   {"/per_group", "By group"},
                                   {"/per_image", "By image"}}) {
    if (At(metrics, key).size() < 2) continue;
    page.Heading(title);
    page.AddTable(BreakdownTable(At(metrics, key)));
  }
  return page;
}

}  // namespace cdscore
