#include "cdscore/report/node_report.h"

#include <map>

#include "cdscore/core/text.h"
#include "cdscore/image/morphology.h"
#include "cdscore/report/evaluation_report.h"
#include "cdscore/report/picture.h"

#include <algorithm>

namespace cdscore {
namespace {

void AddImportance(Page& page, const Json& importance) {
  Table table{{"feature", "importance"}};
  for (const auto& [name, share] : importance.items()) table.rows.push_back({name, share});
  std::ranges::stable_sort(table.rows, std::greater(),
                           [](const std::vector<Json>& row) { return row[1]; });
  if (!table.rows.empty()) page.AddTable(table, Page::Width::kHalf);
}

Plot UnitSquare(const std::string& x_label, const std::string& y_label,
                const Plot::Series& series) {
  return {
      x_label, y_label, {{.style = Plot::Style::kFaintLine, .points = {{0, 0}, {1, 1}}}, series}};
}

Plot::Series Dots(const Json& entries, const char* x, const char* y) {
  Plot::Series dots{.style = Plot::Style::kDots};
  for (const Json& entry : entries) {
    if (!At(entry, y).is_null())
      dots.points.push_back({NumberAt(entry, x).value_or(0), NumberAt(entry, y).value_or(0)});
  }
  return dots;
}

}  // namespace

Page NodeSlideReport(const Detection& slide, const Regions& nodes) {
  const Json& summary = slide.summary;
  Page page(TextAt(summary, "/name"), "Lymph nodes · model " + TextAt(summary, "/model/name"));
  page.Warnings(summary.at("warnings"));
  page.Headlines({{"verdict", summary.at("verdict")},
                  {"score", summary.at("score")},
                  {"conventional verdict", summary.at("conventional")},
                  {"mm² of nodes", summary.at("node_area_mm2")}});
  Picture picture(slide.overview, slide.mpp, 530);
  for (int number = 1; const Region& node : nodes)
    picture.Label(Bounds(node.shape).Centre(), std::to_string(number++));
  page.Figure(picture.ToSvg(), "", Page::Width::kHalf, {{kTintColour, "node"}});
  if (!nodes.empty())
    page.AddTable(TableOf(summary.at("nodes"), {{"node", "/node"},
                                                {"score", "/score"},
                                                {"mm²", "/area_mm2"},
                                                {"long, mm", "/major_axis_mm"},
                                                {"short, mm", "/minor_axis_mm"}}),
                  Page::Width::kHalf);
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

Page NodeContactSheet(const Json& rows, const fs::path& folder) {
  Page page("Lymph nodes", "The uncertain slides come first: those are the ones to look at.");
  std::vector<std::pair<std::string, Json>> counts;
  std::vector<Thumbnail> thumbnails;
  for (const std::string verdict :
       {"uncertain", "failed", "ihc", "blank", "node", "none", "pending", "excluded"}) {
    const size_t before = thumbnails.size();
    for (const Json& row : rows) {
      if (row.at("verdict") != verdict) continue;
      const std::string detail = row.at("score").is_null()
                                     ? TextAt(row, "/error")
                                     : "score " + Readable(NumberAt(row, "/score"), 2);
      thumbnails.push_back({row.at("slide"),
                            TextAt(row, "/folder").empty() ? "" : folder / TextAt(row, "/folder"),
                            detail.empty() ? verdict : Join(std::array{verdict, detail}, ": ")});
    }
    if (thumbnails.size() > before) counts.emplace_back(verdict, thumbnails.size() - before);
  }
  page.Headlines(counts);
  AddContactSheet(page, thumbnails, "nodes.csv");
  return page;
}

Page NodeEvaluationReport(const Json& metrics, const Table& headlines, const NodeOutcomes& outcomes,
                          const std::string& protocol) {
  Page page("Evaluation of lymph nodes", protocol);
  page.Warnings(metrics.at("warnings"));
  page.AddTable(headlines, Page::Width::kHalf);
  page.AddTable(ConfusionTable(metrics.at("verdicts"), "slides"), Page::Width::kHalf);
  if (const std::vector<Point> roc = RocCurve(ScoredCases(outcomes)); !roc.empty())
    page.AddPlot(UnitSquare("1 - specificity", "Sensitivity", {.points = roc}),
                 "The ROC curve of the slides' scores.", "plots/roc");
  page.AddPlot(UnitSquare("Mean score", "Share with a node",
                          Dots(metrics.at("calibration"), "/mean_score", "/share_with_node")),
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
  AddImportance(page, At(metrics, "/protocol/model/feature_importance"));
  page.Heading("By patient");
  page.AddTable(TableOf(At(metrics, "/per_patient/patients")));
  page.Heading("By slide");
  page.AddTable(TableOf(metrics.at("per_image")));
  return page;
}

void AddScorerSearch(Page& page, const Json& search) {
  page.Heading("Scoring the candidates");
  page.Paragraph(
      Format("Of {} candidates, {} were nodes. A slide is uncertain from a score of {} to {}.",
             Display(search.at("candidates")), Display(search.at("nodes")),
             Display(At(search, "/uncertain/0")), Display(At(search, "/uncertain/1"))));
  if (At(search, "/band_slides/from_training_tissue") == true)
    page.Warnings(
        {"No validation slide has a node, so that band comes from slides composed of training "
         "tissue."});
  page.AddPlot(
      {"Features", "Cross-validated AUC", {Dots(search.at("elimination"), "/features", "/auc")}},
      "Recursive elimination.", "plots/elimination");
  AddImportance(page, search.at("feature_importance"));
  page.AddTable(TableOf(Json::array({search.at("best")})));
}

}  // namespace cdscore
