#include "cdscore/report/node_report.h"

#include <algorithm>

#include "cdscore/core/format.h"
#include "cdscore/image/morphology.h"
#include "cdscore/report/comparison.h"
#include "cdscore/report/contact_sheet.h"
#include "cdscore/report/picture.h"

namespace cdscore {
namespace {

void AddImportance(Page& page, const NodeScorerRecord& scorer) {
  Table table{{"feature", "importance"}};
  for (const auto& [name, share] : scorer.feature_importance) table.rows.push_back({name, share});
  std::ranges::stable_sort(table.rows, std::greater(),
                           [](const std::vector<Json>& row) { return row[1]; });
  if (!table.rows.empty()) page.AddTable(table, Page::Width::kHalf);
}

Plot UnitSquare(const std::string& x_label, const std::string& y_label,
                const Plot::Series& series) {
  return {
      x_label, y_label, {{.style = Plot::Style::kFaintLine, .points = {{0, 0}, {1, 1}}}, series}};
}

Table VerdictTable(const NodeOutcomes& outcomes) {
  Table table{{"slides"}, {{"with_node"}, {"without"}}};
  for (const NodeVerdict verdict : kNodeVerdicts) {
    table.columns.push_back(Name(verdict));
    table.rows[0].emplace_back(CountVerdicts(outcomes, true, verdict));
    table.rows[1].emplace_back(CountVerdicts(outcomes, false, verdict));
  }
  return table;
}

}  // namespace

Page NodeSlideReport(const SlideResult& result) {
  const SlideSummary& summary = result.summary;
  const NodeDetections& found = summary.OfNodes();
  Page page(summary.slide.name,
            "Lymph nodes · model " + summary.model.value_or(ModelRecord()).name);
  page.Warnings(summary.warnings);
  Picture picture(result.overview, summary.slide.mpp, 530);
  Table table{{"node", "score", "mm²", "long, mm", "short, mm"}};
  double area_mm2 = 0;
  for (const Node& node : found.nodes) {
    const size_t number = table.rows.size() + 1;
    picture.Label(Bounds(node.shape).Centre(), std::to_string(number));
    table.rows.push_back(
        {number, node.score, node.area_mm2, node.major_axis_mm, node.minor_axis_mm});
    area_mm2 += node.area_mm2;
  }
  const auto if_judged = [&](const Json& figure) { return found.IsJudged() ? figure : Json(); };
  page.Headlines({{"verdict", Name(found.verdict)},
                  {"score", if_judged(found.score)},
                  {"conventional verdict",
                   if_judged(Name(found.conventional ? NodeVerdict::kNode : NodeVerdict::kNone))},
                  {"mm² of nodes", if_judged(area_mm2)}});
  page.Figure(picture.ToSvg(), "", Page::Width::kHalf, {{kTintColour, "node"}});
  if (!table.rows.empty()) page.AddTable(table, Page::Width::kHalf);
  return page;
}

cv::Mat WithOutlines(const cv::Mat& rgb, const Raster& raster, const Regions& nodes) {
  cv::Mat drawn = rgb.clone();
  for (const Region& node : nodes) {
    Shape solid = node.shape;
    for (Polygon& polygon : solid) polygon.holes.clear();
    const cv::Mat inside = Mask::Of(solid, raster).pixels;
    drawn.setTo(kTint, Dilated(inside, 3) & ~inside);
  }
  return drawn;
}

std::string VerdictOrStatus(const SlideState& state) {
  return state.HasResult() ? Name(state.summary.OfNodes().verdict) : Name(state.status);
}

Page NodeContactSheet(const std::vector<CohortSlide>& slides) {
  Page page("Lymph nodes", "The uncertain slides come first: those are the ones to look at.");
  std::vector<std::pair<std::string, Json>> counts;
  std::vector<Thumbnail> thumbnails;
  for (const std::string verdict :
       {"uncertain", "failed", "ihc", "blank", "node", "none", "pending", "excluded"}) {
    const size_t before = thumbnails.size();
    for (const CohortSlide& slide : slides) {
      const SlideState& state = slide.state;
      if (VerdictOrStatus(state) != verdict) continue;
      const bool is_judged = state.HasResult() && state.summary.OfNodes().IsJudged();
      const std::string detail =
          is_judged ? "score " + Readable(state.summary.OfNodes().score, 2) : state.error;
      thumbnails.push_back({slide.name, state.HasResult() ? slide.folder : "",
                            detail.empty() ? verdict : Format("{}: {}", verdict, detail)});
    }
    if (thumbnails.size() > before) counts.emplace_back(verdict, thumbnails.size() - before);
  }
  page.Headlines(counts);
  AddContactSheet(page, thumbnails, kNodeTableFile);
  return page;
}

std::string ProtocolText(const NodeEvaluation& evaluation) {
  return Format(
      "{}scored calls a slide positive from a score of 0.5, flagged if it is node or uncertain, "
      "and conventional if the U-Net marks anything. Dice is over the slides with outlined "
      "nodes.{}",
      SampleText(evaluation.protocol), IntervalText(evaluation.protocol));
}

Page NodeEvaluationReport(const NodeEvaluation& evaluation) {
  const NodeOutcomes outcomes = PointersTo(evaluation.slides);
  Page page("Evaluation of lymph nodes", ProtocolText(evaluation));
  page.Warnings(evaluation.warnings);
  page.AddTable(FigureTable(evaluation.figures), Page::Width::kHalf);
  page.AddTable(VerdictTable(outcomes), Page::Width::kHalf);
  if (const std::vector<Point> roc = RocCurve(ScoredCases(outcomes)); !roc.empty())
    page.AddPlot(UnitSquare("1 - specificity", "Sensitivity", {.points = roc}),
                 "The ROC curve of the slides' scores.", "plots/roc");
  Plot::Series calibration{.style = Plot::Style::kDots};
  for (const CalibrationBin& bin : Calibration(outcomes))
    calibration.points.push_back({bin.mean_score, bin.share_with_node});
  page.AddPlot(UnitSquare("Mean score", "Share with a node", calibration),
               "Calibration, in bins of 0.1.", "plots/calibration");
  Plot dice{.x_label = "True area (mm²)",
            .y_label = "Dice",
            .series = {{.style = Plot::Style::kDots}},
            .includes = {{0, 0}, {0, 1}}};
  for (const NodeOutcome* slide : outcomes) {
    for (const auto [area_mm2, overlap] : slide->nodes)
      dice.series[0].points.push_back({area_mm2, overlap});
  }
  for (const double area : SizeQuartiles(outcomes)) dice.x_rules.push_back({area, ""});
  if (!dice.x_rules.empty())
    page.AddPlot(dice, "Each dot is a node, and the lines part the quartiles.", "plots/dice");
  if (const std::optional<ModelRecord>& model = evaluation.protocol.model; model && model->scorer)
    AddImportance(page, *model->scorer);
  page.Heading("By patient");
  page.AddTable(PatientCallTable(evaluation));
  page.Heading("By slide");
  page.AddTable(ImageTable(evaluation));
  return page;
}

void AddScorerSearch(Page& page, const ScorerSearch& search) {
  page.Heading("Scoring the candidates");
  page.Paragraph(
      Format("Of {} candidates, {} were nodes. A slide is uncertain from a score of {} to {}.",
             Display(search.candidates), Display(search.nodes),
             Display(search.scorer.uncertain.first), Display(search.scorer.uncertain.second)));
  if (search.band_slides.from_training_tissue)
    page.Warnings(
        {"No validation slide has a node, so that band comes from slides composed of training "
         "tissue."});
  Plot::Series elimination{.style = Plot::Style::kDots};
  for (const auto& [features, auc] : search.elimination)
    elimination.points.push_back({static_cast<double>(features), auc});
  page.AddPlot({"Features", "Cross-validated AUC", {elimination}}, "Recursive elimination.",
               "plots/elimination");
  AddImportance(page, search.scorer);
  Json best;
  for (const auto& [name, value] : search.best) best[name] = value;
  page.AddTable(TableOf(std::vector<Json>(1, best)));
}

}  // namespace cdscore
