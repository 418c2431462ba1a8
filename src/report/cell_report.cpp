#include "cdscore/report/cell_report.h"

#include <algorithm>
#include <tuple>

#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/report/maps.h"
#include "cdscore/report/methods_paragraph.h"
#include "cdscore/report/picture.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/report/stain_section.h"
#include "cdscore/result/score_files.h"
#include "cdscore/spatial/density_map.h"

namespace cdscore {
namespace {

void AddDensityMap(Page& page, const SlideResult& result, const Scores* scores) {
  const Box extent = result.overview.extent;
  const double longer = std::max(extent.Width(), extent.Height());
  const double longer_um = result.tissue.mpp.ToMicrons(longer).value;
  // A map of a small region needs few pixels, and smoothing more would cost more than the detector.
  const Raster raster = Raster::Over(extent, longer / std::clamp(longer_um / 4, 100.0, 400.0));
  const Mpp pixel{result.tissue.mpp.value * raster.step};
  const Microns sigma{std::min(std::max(40.0, 1.5 * pixel.value), 0.075 * longer_um)};
  const cv::Mat cover = CoverOn(raster, Merged(result.tissue.pieces));
  const cv::Mat counts = CountsOn(raster, result.cells.cells, result.cells.classes.Scored());
  std::string caption = Format("{}, smoothed over {} µm.", result.summary.ScoredMeasure().label,
                               FormatNumber(sigma.value, 0));
  if (scores != nullptr && !scores->cells.hotspots.empty())
    caption += " White circles are the hotspots.";
  AddHeatMap(page, result, scores, LocalDensity(counts, cover, pixel, sigma), cover, 100, caption);
}

void AddFields(Page& page, const SlideResult& result) {
  if (result.fields.empty()) return;
  page.Heading("Cells");
  const ClassSet& classes = result.cells.classes;
  Legend legend;
  for (const CellClass type : classes.Classes())
    legend.emplace_back(ColourOf(type), classes.Name(type));
  // The map is green too.
  constexpr uint32_t kOverMap = 0xe03131;
  const bool has_map = result.summary.OfCells().from_likelihood_map;
  if (has_map) legend = {{kOverMap, "immune"}, {kTintColour, "likelihood map"}};
  for (const Snapshot& field : result.fields) {
    Picture picture(field, result.tissue.mpp, 350);
    for (const Cell& cell : result.cells.cells) {
      if (!field.extent.Contains(cell.centre)) continue;
      const uint32_t colour = has_map ? kOverMap : ColourOf(cell.type);
      if (cell.type == classes.Scored()) {
        picture.Circle(cell.centre, {3.2}, {.colour = colour, .width = 1.6});
      } else {
        picture.Circle(cell.centre, {0.9}, {.colour = colour, .width = 0, .fill_opacity = 1});
      }
    }
    page.Figure(picture.ToSvg(), PlaceCaption(field), Page::Width::kThird, legend);
  }
}

Table NeighbourhoodTable(const Scores& scores, const Measure& measure) {
  const CellScores& cells = scores.cells;
  const std::string title = measure.label.substr(0, measure.amount.size());
  const Figure hottest =
      cells.hotspots.empty() ? Figure() : measure.RatioOf(cells.hotspots[0].totals);
  const auto of_peak = [&](double figure) { return scores.peak ? Figure(figure) : Figure(); };
  const CurvePeak peak = scores.peak.value_or(CurvePeak());

  Table table{{"figure", "value"}};
  const auto add = [&](const std::string& label, Figure value) {
    table.rows.push_back({label, OrNull(value)});
  };
  add(title + " share of all cells", ScoredShare(scores.regions.tissue, measure.classes));
  add(title + " cells per tumor cell", ScoredPerTumorCell(scores.regions.tissue, measure.classes));
  add("Median distance to the nearest tumor cell, µm", cells.nearest_tumor_cell.median);
  add(measure.label + " in the first hotspot", hottest);
  add("Length of the front, µm", scores.front_length_um);
  add("Peak of the curve, per mm²", of_peak(peak.density));
  add("Its distance from the front, µm", of_peak(peak.distance.value));
  add("Cells under it, per mm of front", of_peak(peak.area_under));
  add("Tissue excluded by outlines and pieces, mm²", cells.excluded_area_mm2);
  return table;
}

void AddScores(Page& page, const Scores& scores, const Measure& measure) {
  AddRegions(page, scores, measure);
  page.AddTable(NeighbourhoodTable(scores, measure), Page::Width::kHalf);
  for (const auto& [preset, phenotype] : scores.cells.phenotypes) {
    if (phenotype)
      page.Paragraph(
          Format("Phenotype under the preset {}: {}. {}", preset.name, *phenotype, preset.source));
  }
}

void AddPieces(Page& page, const SlideResult& result, const Scores* scores) {
  page.Heading("Tissue");
  const Measure measure = result.summary.ScoredMeasure();
  const auto row_of = [&](int number, const RegionTotals& totals) {
    Json row = {{"piece", number}};
    row.update(measure.Columns(totals));
    return row;
  };
  std::vector<Json> rows;
  if (scores != nullptr) {
    for (const auto& [number, regions] : scores->pieces)
      rows.push_back(row_of(number, regions.tissue));
  } else {
    for (const auto& [number, totals] : result.summary.OfCells().pieces)
      rows.push_back(row_of(number, totals));
  }
  page.AddTable(TableOf(rows, row_of(0, {})),
                measure.classes.Own().empty() ? Page::Width::kHalf : Page::Width::kFull, 200);
  Table left_out{{"left out of counts and areas", "area_mm2"}};
  for (const Region& region : result.tissue.left_out)
    left_out.rows.push_back({region.name, result.tissue.mpp.ToMm2(Area(region.shape))});
  if (!left_out.rows.empty()) page.AddTable(left_out, Page::Width::kHalf);
}

void AddHeadlines(Page& page, const SlideSummary& summary, const Scores* scores) {
  const Measure measure = summary.ScoredMeasure();
  const std::string density = Lower(measure.label);
  if (!summary.OfCells().marker.immune && measure.classes.IsBuiltIn()) {
    const RegionTotals& all = scores != nullptr ? scores->regions.tissue : summary.OfCells().total;
    const StainTotals& tumor = all.stains[Index(CellClass::kTumor)];
    page.Headlines({{"% positive, tumor cells", OrNull(tumor.Percent())},
                    {"H-score, tumor cells", OrNull(tumor.HScore())},
                    {"% positive, all cells", OrNull(all.StainOfAll().Percent())},
                    {"mm² of tissue", all.area_mm2},
                    {"tumor cells", all.Count(CellClass::kTumor)}});
    return;
  }
  if (scores != nullptr) {
    const StandardRegions& regions = scores->regions;
    page.Headlines({{density + ", core", OrNull(measure.RatioOf(regions.core))},
                    {density + ", margin", OrNull(measure.RatioOf(regions.margin))},
                    {density + ", all tissue", OrNull(measure.RatioOf(regions.tissue))},
                    {"mm² of tissue", regions.tissue.area_mm2},
                    {measure.amount + " cells", measure.AmountOf(regions.tissue)}});
    return;
  }
  const RegionTotals& total = summary.OfCells().total;
  std::vector<std::pair<std::string, Json>> headlines = {{density, OrNull(measure.RatioOf(total))},
                                                         {"mm² of tissue", total.area_mm2}};
  for (const CellClass type : measure.classes.Classes())
    headlines.emplace_back(measure.classes.Name(type) + " cells", total.Count(type));
  page.Headlines(headlines);
}

}  // namespace

Page CellReport(const SlideResult& result, const Scores* scores) {
  const SlideSummary& summary = result.summary;
  Page page = StartSlidePage(summary, summary.model ? "model " + summary.model->name : "", scores);
  AddHeadlines(page, summary, scores);
  if (const Figure stained = summary.OfCells().positive_area_mm2) {
    page.Paragraph(
        Format("Macrophages are hard to count. The stained area is {} mm², or {}% of the tissue.",
               Readable(stained, 3), Readable(Ratio(100 * *stained, summary.tissue.area_mm2), 2)));
  }
  AddOverview(page, result, scores);
  AddDensityMap(page, result, scores);
  if (scores != nullptr) AddScores(page, *scores, summary.ScoredMeasure());
  AddFields(page, result);
  AddStainSection(page, result, scores);
  AddPieces(page, result, scores);
  page.Heading("Methods");
  page.Paragraph(MethodsParagraph(summary, scores));
  return page;
}

}  // namespace cdscore
