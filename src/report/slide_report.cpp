#include "cdscore/report/slide_report.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/write.h"
#include "cdscore/core/text.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/report/picture.h"
#include "cdscore/spatial/density_map.h"

namespace cdscore {
namespace {

constexpr double kMapWidth = 530;
constexpr uint32_t kTissueColour = 0x343a40;
constexpr uint32_t kFrontColour = 0xe03131;
constexpr uint32_t kTumorColour = 0xf59f00;
constexpr uint32_t kLeftOutColour = 0xae3ec9;
constexpr uint32_t kUnreadColour = 0x868e96;
constexpr uint32_t kRegionColour = 0x1098ad;

std::vector<Ring> Polylines(const std::vector<Segment>& segments) {
  std::vector<Ring> lines;
  for (const Segment& segment : segments) {
    if (lines.empty() || SquaredDistance(lines.back().back(), segment.from) > 1e-6)
      lines.push_back({segment.from});
    lines.back().push_back(segment.to);
  }
  return lines;
}

// The middle of its largest polygon.
Point LabelPlace(const Shape& shape) {
  return Bounds(std::ranges::max_element(
                    shape, {}, [](const Polygon& polygon) { return Area(polygon.outline); })
                    ->outline)
      .Centre();
}

void AddOverview(Page& page, const Detection& detection, const Scores* scores) {
  Picture map(detection.overview, detection.mpp, kMapWidth);
  Legend legend;
  const auto draw = [&](const Shape& shape, Picture::Pen pen, const std::string& meaning) {
    map.Outline(shape, pen);
    const Legend::value_type key{pen.colour, meaning};
    if (!shape.empty() && std::ranges::count(legend, key) == 0) legend.push_back(key);
  };
  draw(Merged(detection.pieces), {kTissueColour, 0.8}, "tissue");
  for (const Region& region : detection.left_out) {
    const bool skipped = region.name == kNotAnalysed || region.name == kExcludedPiece;
    draw(region.shape, {skipped ? kUnreadColour : kLeftOutColour, 0.5, 0.5},
         skipped ? "left out" : "artefact");
  }
  if (scores != nullptr) {
    for (const Region& region : scores->outlines.named)
      draw(region.shape, {kRegionColour}, "named region");
    draw(scores->outlines.excluded, {kUnreadColour, 1, 0.5}, "left out");
    draw(scores->outlines.tumor, {kTumorColour}, "tumor");
    map.Lines(Polylines(scores->front), {kFrontColour, 2.5});
    if (!scores->front.empty()) legend.emplace_back(kFrontColour, "invasive front");
  }
  for (const Piece& piece : detection.pieces) {
    const bool crumb = piece.number > 1 && detection.mpp.ToMm2(Area(piece.shape)) < 0.02;
    if (!crumb) map.Label(LabelPlace(piece.shape), std::to_string(piece.number));
  }
  page.Figure(map.ToSvg(), "Pieces are numbered for --exclude-piece.", Page::Width::kHalf, legend);
}

void AddDensityMap(Page& page, const Detection& detection, const Scores* scores) {
  const Box extent = detection.overview.extent;
  const Raster raster = Raster::Over(extent, std::max(extent.Width(), extent.Height()) / 400);
  const Mpp pixel{detection.mpp.value * raster.step};
  const Microns sigma{std::min(std::max(40.0, 1.5 * pixel.value), 30 * pixel.value)};
  const cv::Mat cover = CoverOn(raster, Merged(detection.pieces));
  const cv::Mat density =
      LocalDensity(CountsOn(raster, detection.cells, CellClass::kImmune), cover, pixel, sigma);
  std::vector<double> values;
  std::copy_if(density.begin<float>(), density.end<float>(), back_inserter(values),
               [](float value) { return value > 0; });
  const double typical_top = std::max(Quantile(values, 0.99).value_or(0), 100.0);
  const double step = RoundNumberUpTo(typical_top / 3);
  const int steps = cvCeil(typical_top / step);
  const auto coloured = [&](const cv::Mat& densities) {
    cv::Mat image;
    densities.convertTo(image, CV_8U, 255 / (step * steps));
    cv::applyColorMap(image, image, cv::COLORMAP_VIRIDIS);
    cv::cvtColor(image, image, cv::COLOR_BGR2RGB);
    return image;
  };
  Legend legend;
  for (int i = 0; i <= steps; ++i) {
    const auto colour = coloured(cv::Mat(1, 1, CV_32F, cv::Scalar(i * step))).at<cv::Vec3b>(0);
    legend.emplace_back(colour[0] << 16 | colour[1] << 8 | colour[2],
                        (i == steps ? "≥ " : "") + Readable(i * step, 0));
  }
  Picture map({extent}, detection.mpp, kMapWidth);
  map.Overlay(coloured(density).setTo(cv::Scalar::all(245), cover < 0.25), extent);
  if (scores != nullptr) {
    map.Lines(Polylines(scores->front), {kFrontColour, 1.5});
    for (const Hotspot& hotspot : scores->hotspots)
      map.Circle(hotspot.centre, kHotspotRadius, {0xffffff});
  }
  page.Figure(
      map.ToSvg(),
      "Immune cells per mm², smoothed over " + FormatNumber(sigma.value, 0) + " µm." +
          (scores != nullptr && !scores->hotspots.empty() ? " White circles are the hotspots."
                                                          : ""),
      Page::Width::kHalf, legend);
}

void AddFields(Page& page, const Detection& detection) {
  if (detection.fields.empty()) return;
  page.Heading("Cells");
  Legend legend;
  for (const CellClass type : kClasses) legend.emplace_back(ColourOf(type), Name(type));
  for (const Snapshot& field : detection.fields) {
    Picture picture(field, detection.mpp, 350);
    for (const Cell& cell : detection.cells) {
      if (!field.extent.Contains(cell.centre)) continue;
      const bool immune = cell.type == CellClass::kImmune;
      picture.Circle(cell.centre, {immune ? 3.2 : 0.9},
                     {ColourOf(cell.type), immune ? 1.6 : 0, immune ? 0.0 : 1.0});
    }
    page.Figure(picture.ToSvg(),
                "At x " + FormatNumber(field.extent.min.x, 0) + ", y " +
                    FormatNumber(field.extent.min.y, 0) + ".",
                Page::Width::kThird, legend);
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
  page.Heading("Regions");
  page.AddTable(scores.regions);
  if (!scores.front.empty()) {
    Plot plot = CurvePlot(scores.curve);
    const double width = NumberAt(scores.record, "/config/margin_um").value_or(0);
    plot.x_rules.insert(plot.x_rules.end(), {{-width, "core"}, {width, "margin"}});
    page.AddPlot(plot,
                 "The infiltration curve: each bin, and smoothed over 50 µm. The tumor is to the "
                 "left of the front.",
                 "curve", Page::Width::kHalf, /*with_data=*/false);
  }
  page.AddTable(FigureTable(scores.record), Page::Width::kHalf);
  for (const auto& [name, preset] : scores.record.at("phenotypes").items()) {
    if (preset.at("phenotype").is_null()) continue;
    page.Paragraph("Phenotype under the preset " + name + ": " + Display(preset.at("phenotype")) +
                   ". " + Display(preset.at("source")));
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

Plot CurvePlot(const Curve& curve) {
  const auto points = [](const Curve& shown) {
    std::vector<Point> all;
    all.reserve(shown.bins.size());
    for (const Curve::Bin& bin : shown.bins)
      all.push_back({bin.distance.value, bin.Density().value_or(NAN)});
    return all;
  };
  const uint32_t colour = ColourOf(CellClass::kImmune);
  return {.x_label = "Distance from the front (µm)",
          .y_label = "Immune cells per mm²",
          .series = {{"", colour, Plot::Style::kFaintLine, points(curve)},
                     {"", colour, Plot::Style::kLine, points(curve.Smoothed({25}))}},
          .x_rules = {{0, "front"}},
          .includes = {{0, 0}, {0, 0}}};
}

Page SlideReport(const Detection& detection, const Scores* scores) {
  const Json& summary = detection.summary;
  std::vector<std::string> facts = {FormatNumber(detection.mpp.value, 3) + " µm/px"};
  if (summary.contains("model")) {
    facts.push_back(Title(StainNamed(TextAt(summary, "/stain"))) + " " +
                    TextAt(summary, "/marker"));
    facts.push_back("model " + TextAt(summary, "/model/name"));
  }
  Page page(TextAt(summary, "/name"), Join(facts, " · "));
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
