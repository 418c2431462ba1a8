#include <algorithm>

#include "cdscore/result/score_files.h"
#include "cdscore/result/summary_file.h"

namespace cdscore {
namespace {

Point ToPoint(const Json& json) { return {json.at(0), json.at(1)}; }
cv::Vec3f ToVector(const Json& json) { return {json.at(0), json.at(1), json.at(2)}; }

// Adds the keys that a summary of 0.2.0 lacks, from those that it has.
Json Migrated(Json record) {
  if (record.contains("kind")) return record;
  const std::string method = TextAt(record, "/method");
  if (!method.empty()) {
    record["kind"] = Name(method == "nodes" ? ResultKind::kNodes : ResultKind::kArea);
    return record;
  }
  const bool is_map = record.at("counts").at("tumor").is_null();
  record["kind"] = Name(ResultKind::kCells);
  record["classes"] = (is_map ? ClassSet::OnlyImmune() : ClassSet()).Names();
  record["likelihood_map"] = is_map;
  return record;
}

SlideFacts FactsOf(const Json& record) {
  SlideFacts slide{.name = record.at("name"),
                   .format = record.at("format"),
                   .size = {record.at("width_px"), record.at("height_px")},
                   .mpp = {record.at("mpp")}};
  const Json& frame = record.at("frame");
  slide.frame = {slide.mpp, ToPoint(frame.at("qupath_origin"))};
  slide.frame.image = slide.name;
  if (record.contains("focal_plane")) slide.plane = record.at("focal_plane").get<int>();
  if (frame.contains("glass_centre"))
    slide.frame.glass = {ToPoint(frame.at("glass_centre")), ToPoint(frame.at("pixels_per_nm"))};
  if (const Json& white = At(record, "/white_point"); !white.is_null())
    slide.white_point = cv::Vec3b(ToVector(white));
  return slide;
}

TissueFigures TissueOf(const Json& record) {
  TissueFigures tissue{.area_mm2 = record.at("tissue_area_mm2"),
                       .not_analysed_mm2 = record.value("not_analysed_area_mm2", 0.0),
                       .nucleus_size_um = NumberAt(record, "/nucleus_size_um"),
                       .piece_count = record.value("piece_count", 0)};
  for (const Artefact artefact : kArtefacts) {
    if (const Figure area = NumberAt(record, "/artefact_areas_mm2/" + Name(artefact)))
      tissue.artefact_areas_mm2[artefact] = *area;
  }
  return tissue;
}

CellFigures CellsOf(const Json& record) {
  CellFigures cells{.classes = ClassSet::Of(record.at("classes").get<std::vector<std::string>>()),
                    .haematoxylin_density = NumberAt(record, "/optical_density/haematoxylin"),
                    .dab_density = NumberAt(record, "/optical_density/dab"),
                    .from_likelihood_map = record.at("likelihood_map")};
  const Measure measure = Measure::CellDensity(cells.classes);
  Json total = record.at("counts");
  total["area_mm2"] = record.at("tissue_area_mm2");
  cells.total = RegionTotalsOf(total, measure).value_or(RegionTotals());
  ReadStains(record, cells.classes, cells.total);
  const std::string marker = TextAt(record, "/marker");
  cells.marker = Marker::Find(marker).value_or(Marker{marker});
  if (record.contains("marker_definition") && !marker.empty())
    cells.marker = Marker::Named(marker, {{marker, record.at("marker_definition")}});
  if (record.contains("marker_validated_on"))
    cells.marker.validated_on = TextAt(record, "/marker_validated_on");
  cells.positive_area_mm2 = NumberAt(record, "/positive_area_mm2");
  cells.epithelium_area_mm2 = NumberAt(record, "/epithelium_area_mm2");
  if (record.contains("epithelium_model"))
    cells.epithelium_model = ModelRecord::FromJson(record.at("epithelium_model"));
  for (const Json& piece : record.at("pieces"))
    cells.pieces.emplace_back(piece.at("piece"),
                              RegionTotalsOf(piece, measure).value_or(RegionTotals()));
  if (const Json& stained = At(record, "/stained_area_mm2"); !stained.is_null())
    cells.stained_area = StainedArea{stained.at("plain"), stained.at("possible")};
  return cells;
}

AreaFigures AreaOf(const Json& record) {
  AreaFigures area;
  area.method = record.at("method");
  area.denominator = record.at("denominator");
  area.dab_threshold = NumberAt(record, "/config/dab_threshold").value_or(0);
  if (const Json& fit = At(record, "/fit"); !fit.is_null()) {
    const Json& centroids = fit.at("centroids_rgb");
    area.fit = EntropyFit{
        {ToVector(centroids.at(0)), ToVector(centroids.at(1)), ToVector(centroids.at(2))},
        ToVector(fit.at("component_lab")),
        fit.at("threshold")};
  }
  area.mask_downsample = record.at("mask").at("downsample");
  if (area.mask_downsample < 0.1 || area.mask_downsample > 100)
    throw Error("its mask has no scale");
  static_cast<ScoreTotals&>(area.scores) = ScoreTotalsOf(record, Measure::PositiveArea());
  area.scores.warnings.clear();  // they are the summary's
  return area;
}

NodeDetections NodesOf(const Json& record) {
  const auto* verdict = std::ranges::find(kNodeVerdicts, TextAt(record, "/verdict"),
                                          [](NodeVerdict one) { return Name(one); });
  if (verdict == kNodeVerdicts.end()) throw Error("its verdict is not known");
  NodeDetections detections{.verdict = *verdict,
                            .score = NumberAt(record, "/score").value_or(0),
                            .conventional = record.at("conventional") == Name(NodeVerdict::kNode)};
  for (const Json& node : record.at("nodes")) {
    detections.nodes.push_back({.score = node.at("score"),
                                .area_mm2 = node.at("area_mm2"),
                                .major_axis_mm = node.at("major_axis_mm"),
                                .minor_axis_mm = node.at("minor_axis_mm"),
                                .centre = {node.at("x"), node.at("y")}});
  }
  return detections;
}

}  // namespace

SlideSummary SummaryOf(const Json& stored) {
  const Json record = Migrated(stored);
  SlideSummary summary{.slide = FactsOf(record),
                       .marker = TextAt(record, "/marker"),
                       .tissue = TissueOf(record),
                       .held = record.value("held", std::vector<std::string>()),
                       .warnings = record.at("warnings"),
                       .version = TextAt(record, "/versions/cdscore"),
                       .artefacts_left_out = At(record, "/config/artefacts") != false,
                       .slide_path = TextAt(record, "/config/slides/0"),
                       .slide_fingerprint = TextAt(record, "/slide_fingerprint")};
  for (const Json& reason : At(record, "/held_for_outlines"))
    std::erase(summary.held, reason.get<std::string>());
  if (const Json& stain = At(record, "/stain"); !stain.is_null()) summary.stain = StainNamed(stain);
  if (const Json& chromogen = At(record, "/chromogen"); !chromogen.is_null())
    summary.chromogen = ChromogenNamed(chromogen);
  if (record.contains("model")) summary.model = ModelRecord::FromJson(record.at("model"));

  const std::string kind = record.at("kind");
  if (kind == Name(ResultKind::kCells)) {
    summary.figures = CellsOf(record);
  } else if (kind == Name(ResultKind::kArea)) {
    summary.figures = AreaOf(record);
  } else if (kind == Name(ResultKind::kNodes)) {
    summary.figures = NodesOf(record);
  } else {
    throw Error("its kind is not known");
  }
  if (!IsScorable(summary.slide.mpp, CoarsestMppFor(summary.Kind())))
    throw Error("its mpp is out of range");
  return summary;
}

}  // namespace cdscore
