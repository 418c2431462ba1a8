#include "cdscore/result/summary_file.h"

#include <variant>

#include "cdscore/result/file_names.h"
#include "cdscore/result/score_files.h"

namespace cdscore {
namespace {

Json ToJson(Point point) { return {point.x, point.y}; }
Json ToJson(cv::Vec3f vector) { return {vector[0], vector[1], vector[2]}; }

Json FrameRecord(const SlideFrame& frame) {
  Json record = {{"qupath_origin", ToJson(frame.qupath_origin)}};
  if (!frame.glass) return record;
  record["glass_centre"] = ToJson(frame.glass->centre);
  record["pixels_per_nm"] = ToJson(frame.glass->pixels_per_nm);
  return record;
}

Json TissueRecord(const SlideSummary& summary) {
  const TissueFigures& tissue = summary.tissue;
  Json artefact_areas;
  for (const auto& [artefact, area] : tissue.artefact_areas_mm2)
    artefact_areas[Name(artefact)] = area;
  return {{"held", summary.held},
          {"chromogen", summary.chromogen ? Json(Name(*summary.chromogen)) : Json()},
          {"marker", summary.marker.empty() ? Json() : Json(summary.marker)},
          {"artefact_area_mm2", tissue.ArtefactMm2()},
          {"artefact_areas_mm2", artefact_areas},
          {"not_analysed_area_mm2", tissue.not_analysed_mm2},
          {"nucleus_size_um", OrNull(tissue.nucleus_size_um)},
          {"piece_count", tissue.piece_count}};
}

Json FiguresRecord(const SlideSummary& summary, const CellFigures& cells) {
  Json record = TissueRecord(summary);
  record["classes"] = cells.classes.Names();
  for (const CellClass type : cells.classes.Columns()) {
    const Measure density = Measure::CellDensity(cells.classes, type);
    record["counts"][density.amount] = density.AmountOf(cells.total);
    record["density_per_mm2"][density.amount] = OrNull(density.RatioOf(cells.total));
  }
  if (summary.stain == Stain::kIhc) {
    record["marker_definition"] = cells.marker.Definition();
    record["marker_validated_on"] =
        cells.marker.validated_on.empty() ? Json() : Json(cells.marker.validated_on);
    record.update(StainRecord(cells.total, cells.classes));
  }
  if (cells.positive_area_mm2) {
    record["positive_area_mm2"] = *cells.positive_area_mm2;
    record["positive_area_percent"] =
        OrNull(Ratio(100 * *cells.positive_area_mm2, cells.total.area_mm2));
  }
  record["epithelium_area_mm2"] = OrNull(cells.epithelium_area_mm2);
  if (cells.epithelium_model) record["epithelium_model"] = cells.epithelium_model->ToJson();
  record["likelihood_map"] = cells.from_likelihood_map;
  record["optical_density"] = {{"haematoxylin", OrNull(cells.haematoxylin_density)},
                               {"dab", OrNull(cells.dab_density)}};
  if (cells.stained_area) {
    record["stained_area_mm2"] = {{"plain", cells.stained_area->plain_mm2},
                                  {"possible", cells.stained_area->possible_mm2}};
  }
  record["pieces"] = Json::array();
  for (const auto& [number, totals] : cells.pieces) {
    Json piece = {{"piece", number}};
    piece.update(summary.ScoredMeasure().Columns(totals));
    record["pieces"].push_back(piece);
  }
  return record;
}

Json FiguresRecord(const SlideSummary& summary, const AreaFigures& area) {
  const Measure measure = Measure::PositiveArea();
  Json record = TissueRecord(summary);
  const Json tissue = measure.Columns(area.scores.regions.tissue);
  for (const std::string& key : {measure.ratio, measure.amount, measure.area})
    record[key] = tissue.at(key);
  record["method"] = area.method;
  record["denominator"] = area.denominator;
  if (area.fit) {
    const auto& [darkest, middle, lightest] = area.fit->centroids;
    record["fit"] = {{"centroids_rgb", {ToJson(darkest), ToJson(middle), ToJson(lightest)}},
                     {"component_lab", ToJson(area.fit->component)},
                     {"threshold", area.fit->threshold}};
  }
  record["mask"] = {{"file", kMaskFile},
                    {"downsample", area.mask_downsample},
                    {"mpp", summary.slide.mpp.value * area.mask_downsample}};
  record.update(ScoresRecord(area.scores, measure));
  return record;
}

Json FiguresRecord(const SlideSummary& summary, const NodeDetections& detections) {
  Json record = {{"method", "nodes"}, {"verdict", Name(detections.verdict)}};
  if (!summary.marker.empty()) record["marker"] = summary.marker;
  record.update(NodeColumns(&detections));
  record["nodes"] = Json::array();
  for (int number = 1; const Node& node : detections.nodes)
    record["nodes"].push_back(NodeRecord(number++, node));
  return record;
}

}  // namespace

Json NodeRecord(int number, const Node& node) {
  return {{"node", number},
          {"score", node.score},
          {"area_mm2", node.area_mm2},
          {"major_axis_mm", node.major_axis_mm},
          {"minor_axis_mm", node.minor_axis_mm},
          {"x", node.centre.x},
          {"y", node.centre.y}};
}

Json NodeColumns(const NodeDetections* detections) {
  if (detections == nullptr || !detections->IsJudged())
    return {{"score", nullptr},
            {"conventional", nullptr},
            {"node_count", nullptr},
            {"node_area_mm2", nullptr}};
  double area_mm2 = 0;
  for (const Node& node : detections->nodes) area_mm2 += node.area_mm2;
  return {
      {"score", detections->score},
      {"conventional", Name(detections->conventional ? NodeVerdict::kNode : NodeVerdict::kNone)},
      {"node_count", detections->nodes.size()},
      {"node_area_mm2", area_mm2}};
}

Json SummaryRecord(const SlideSummary& summary) {
  const SlideFacts& slide = summary.slide;
  Json record = {{"kind", Name(summary.Kind())},
                 {"name", slide.name},
                 {"format", slide.format},
                 {"width_px", slide.size.width},
                 {"height_px", slide.size.height},
                 {"mpp", slide.mpp.value},
                 {"white_point", slide.white_point ? Json(slide.white_point->val) : Json()},
                 {"stain", summary.stain ? Json(Name(*summary.stain)) : Json()},
                 {"tissue_area_mm2", summary.tissue.area_mm2}};
  record.update(std::visit([&](const auto& figures) { return FiguresRecord(summary, figures); },
                           summary.figures));
  if (slide.plane) record["focal_plane"] = *slide.plane;
  record["warnings"] = summary.warnings;
  if (summary.model) record["model"] = summary.model->ToJson();
  record["slide_fingerprint"] = summary.slide_fingerprint;
  record["frame"] = FrameRecord(slide.frame);
  return record;
}

}  // namespace cdscore
