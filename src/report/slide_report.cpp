#include "cdscore/report/slide_report.h"

#include "cdscore/annotation/write.h"
#include "cdscore/core/text.h"
#include "cdscore/report/maps.h"
#include "cdscore/report/picture.h"
#include "cdscore/spatial/density_map.h"

#include <algorithm>

namespace cdscore {
namespace {

void AddDensityMap(Page& page, const Detection& detection, const Scores* scores) {
  const Box extent = detection.overview.extent;
  const double longer = std::max(extent.Width(), extent.Height());
  const double longer_um = detection.mpp.ToMicrons(longer).value;
  // A map of a small region needs few pixels, and smoothing more would cost more than the detector.
  const Raster raster = Raster::Over(extent, longer / std::clamp(longer_um / 4, 100.0, 400.0));
  const Mpp pixel{detection.mpp.value * raster.step};
  const Microns sigma{std::min(std::max(40.0, 1.5 * pixel.value), 0.075 * longer_um)};
  const cv::Mat cover = CoverOn(raster, Merged(detection.pieces));
  const cv::Mat density =
      LocalDensity(CountsOn(raster, detection.cells, CellClass::kImmune), cover, pixel, sigma);
  AddHeatMap(
      page, detection, scores, density, cover, 100,
      Format("Immune cells per mm², smoothed over {} µm.{}", FormatNumber(sigma.value, 0),
             scores != nullptr && !scores->hotspots.empty() ? " White circles are the hotspots."
                                                            : ""));
}

void AddFields(Page& page, const Detection& detection) {
  if (detection.fields.empty()) return;
  page.Heading("Cells");
  Legend legend;
  for (const CellClass type : kClasses) legend.emplace_back(ColourOf(type), Name(type));
  // The map is green too.
  constexpr uint32_t kOverMap = 0xe03131;
  const bool has_map = detection.HasOnlyImmune();
  if (has_map) legend = {{kOverMap, "immune"}, {kTintColour, "likelihood map"}};
  for (const Snapshot& field : detection.fields) {
    Picture picture(field, detection.mpp, 350);
    for (const Cell& cell : detection.cells) {
      if (!field.extent.Contains(cell.centre)) continue;
      const bool immune = cell.type == CellClass::kImmune;
      picture.Circle(
          cell.centre, {immune ? 3.2 : 0.9},
          {has_map ? kOverMap : ColourOf(cell.type), immune ? 1.6 : 0, immune ? 0.0 : 1.0});
    }
    page.Figure(picture.ToSvg(), PlaceCaption(field), Page::Width::kThird, legend);
  }
}

Table FigureTable(const Json& record) {
  Table table{{"figure", "value"}};
  for (const auto& [label, pointer] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Immune share of all cells", "/regions/tissue/immune_share"},
           {"Immune cells per tumor cell", "/regions/tissue/immune_to_tumor"},
           {"Immune cells per mm² in tumor-cell nests", "/nests/nests/immune_per_mm2"},
           {"Immune cells per mm² in the stroma between them", "/nests/stroma/immune_per_mm2"},
           {"Area of that stroma, mm²", "/nests/stroma/area_mm2"},
           {"Median distance to the nearest tumor cell, µm", "/nearest_tumor_cell/median_um"},
           {"Immune cells per mm² in the first hotspot", "/hotspots/0/immune_per_mm2"},
           {"Length of the front, µm", "/front_length_um"},
           {"Peak of the curve, per mm²", "/curve_peak/immune_per_mm2"},
           {"Its distance from the front, µm", "/curve_peak/distance_um"},
           {"Cells under it, per mm of front", "/curve_peak/immune_per_mm_of_front"},
           {"Tissue excluded by outlines and pieces, mm²", "/excluded_area_mm2"}}) {
    table.rows.push_back({label, At(record, pointer)});
  }
  return table;
}

void AddScores(Page& page, const Scores& scores) {
  AddRegions(page, scores, {NumberAt(scores.record, "/config/margin_um").value_or(0)});
  page.AddTable(FigureTable(scores.record), Page::Width::kHalf);
  for (const auto& [name, preset] : scores.record.at("phenotypes").items()) {
    if (preset.at("phenotype").is_null()) continue;
    page.Paragraph(Format("Phenotype under the preset {}: {}. {}", name,
                          Display(preset.at("phenotype")), Display(preset.at("source"))));
  }
}

void AddPieces(Page& page, const Detection& detection, const Scores* scores) {
  page.Heading("Tissue");
  Table pieces{{"piece", "area_mm2", "immune", "tumor", "other", "immune_per_mm2"}};
  if (scores != nullptr) {
    pieces.rows = scores->pieces.rows;
    for (std::vector<Json>& row : pieces.rows) row.resize(pieces.columns.size());
  } else {
    for (const Json& piece : detection.summary.at("pieces")) {
      std::vector<Json>& row = pieces.rows.emplace_back();
      for (const std::string& column : pieces.columns) row.push_back(At(piece, "/" + column));
    }
  }
  page.AddTable(pieces, Page::Width::kHalf, 200);
  Table left_out{{"left out of counts and areas", "area_mm2"}};
  for (const Region& region : detection.left_out)
    left_out.rows.push_back({region.name, detection.mpp.ToMm2(Area(region.shape))});
  if (!left_out.rows.empty()) page.AddTable(left_out, Page::Width::kHalf);
}

}  // namespace

Page SlideReport(const Detection& detection, const Scores* scores) {
  const Json& summary = detection.summary;
  std::vector<std::string> facts = {FormatNumber(detection.mpp.value, 3) + " µm/px"};
  if (summary.contains("model")) {
    facts.push_back(Title(StainNamed(TextAt(summary, "/stain"))) + " " +
                    TextAt(summary, "/marker"));
    facts.push_back("model " + TextAt(summary, "/model/name"));
  }
  Page page(TextAt(summary, "/name"), Join(facts, " · "));
  page.Held(At(summary, "/held"));
  page.Warnings(At(summary, "/warnings"));
  if (scores == nullptr) {
    page.Headlines({{"immune cells per mm²", At(summary, "/density_per_mm2/immune")},
                    {"mm² of tissue", At(summary, "/tissue_area_mm2")},
                    {"immune cells", At(summary, "/counts/immune")},
                    {"tumor cells", At(summary, "/counts/tumor")},
                    {"other cells", At(summary, "/counts/other")}});
  } else {
    page.Warnings(scores->record.at("warnings"));
    const Json& regions = scores->record.at("regions");
    page.Headlines({{"immune cells per mm², core", At(regions, "/core/immune_per_mm2")},
                    {"immune cells per mm², margin", At(regions, "/margin/immune_per_mm2")},
                    {"immune cells per mm², all tissue", At(regions, "/tissue/immune_per_mm2")},
                    {"mm² of tissue", At(regions, "/tissue/area_mm2")},
                    {"immune cells", At(regions, "/tissue/immune")}});
  }
  AddOverview(page, detection, scores);
  AddDensityMap(page, detection, scores);
  if (scores != nullptr) AddScores(page, *scores);
  AddFields(page, detection);
  AddPieces(page, detection, scores);
  page.Heading("Methods");
  page.Paragraph(scores != nullptr ? TextAt(scores->record, "/methods")
                                   : MethodsParagraph(detection, nullptr));
  return page;
}

}  // namespace cdscore
