#include "cdscore/report/maps.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/write.h"
#include "cdscore/core/quantile.h"
#include "cdscore/core/text.h"
#include "cdscore/image/morphology.h"
#include "cdscore/report/picture.h"
#include "cdscore/result/score_files.h"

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

// As an outline it would take megabytes, so it is traced anew at the picture's own scale.
void AddEpithelium(Picture& map, const SlideResult& result, Legend& legend) {
  constexpr uint32_t kEpitheliumColour = 0xf06595;
  const Box& extent = result.overview.extent;
  Mask coarse =
      Mask::Of(result.tissue.epithelium.value_or(Shape()),
               Raster::Over(extent, std::max(extent.Width(), extent.Height()) / kMapWidth));
  DropSmallParts(coarse.pixels, 3);
  FillSmallHoles(coarse.pixels, 3);
  coarse.RemoveCornerContacts();
  map.Outline(coarse.Outline(), {kEpitheliumColour, 0, 0.35});
  legend.emplace_back(kEpitheliumColour, "epithelium");
}

// The middle of its largest polygon.
Point LabelPlace(const Shape& shape) {
  return Bounds(std::ranges::max_element(
                    shape, {}, [](const Polygon& polygon) { return Area(polygon.outline); })
                    ->outline)
      .Centre();
}

}  // namespace

void AddOverview(Page& page, const SlideResult& result, const Scores* scores) {
  Picture map(result.overview, result.tissue.mpp, kMapWidth);
  Legend legend;
  const auto draw = [&](const Shape& shape, Picture::Pen pen, const std::string& meaning) {
    map.Outline(shape, pen);
    const Legend::value_type key{pen.colour, meaning};
    if (!shape.empty() && std::ranges::count(legend, key) == 0) legend.push_back(key);
  };
  draw(Merged(result.tissue.pieces), {kTissueColour, 0.8}, "tissue");
  if (result.tissue.epithelium) AddEpithelium(map, result, legend);
  for (const Region& region : result.tissue.left_out) {
    const bool skipped = region.name == kNotAnalysed || region.name == kExcludedPiece;
    draw(region.shape, {skipped ? kUnreadColour : kLeftOutColour, 0.5, 0.5},
         skipped ? "left out" : "artefact");
  }
  if (scores != nullptr) {
    for (const Region& region : scores->drawn.outlines.named)
      draw(region.shape, {kRegionColour}, "named region");
    draw(scores->drawn.outlines.excluded, {kUnreadColour, 1, 0.5}, "left out");
    draw(scores->drawn.outlines.tumor, {kTumorColour}, "tumor");
    map.Lines(Polylines(scores->front), {kFrontColour, 2.5});
    if (!scores->front.empty()) legend.emplace_back(kFrontColour, "invasive front");
  }
  for (const Piece& piece : result.tissue.pieces) {
    const bool crumb = piece.number > 1 && result.tissue.mpp.ToMm2(Area(piece.shape)) < 0.02;
    if (!crumb) map.Label(LabelPlace(piece.shape), std::to_string(piece.number));
  }
  page.Figure(map.ToSvg(), "Pieces are numbered for --exclude-piece.", Page::Width::kHalf, legend);
}

void AddHeatMap(Page& page, const SlideResult& result, const Scores* scores, const cv::Mat& values,
                const cv::Mat& cover, double min_top, const std::string& caption) {
  const Box extent = result.overview.extent;
  std::vector<double> found;
  std::copy_if(values.begin<float>(), values.end<float>(), back_inserter(found),
               [](float value) { return value > 0; });
  const double typical_top = std::max(Quantile(found, 0.99).value_or(0), min_top);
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
  Picture map({extent}, result.tissue.mpp, kMapWidth);
  map.Overlay(coloured(values).setTo(cv::Scalar::all(245), cover < 0.25), extent);
  if (scores != nullptr) {
    map.Lines(Polylines(scores->front), {kFrontColour, 1.5});
    for (const Hotspot& hotspot : scores->cells.hotspots)
      map.Circle(hotspot.centre, kHotspotRadius, {0xffffff});
  }
  page.Figure(map.ToSvg(), caption, Page::Width::kHalf, legend);
}

Plot CurvePlot(const Curve& curve, const Measure& measure) {
  const auto points = [](const Curve& shown) {
    std::vector<Point> all;
    all.reserve(shown.bins.size());
    for (const Curve::Bin& bin : shown.bins)
      all.push_back({bin.distance.value, bin.Density().value_or(NAN)});
    return all;
  };
  const uint32_t colour = ColourOf(measure.counted.value_or(CellClass::kImmune));
  return {.x_label = "Distance from the front (µm)",
          .y_label = measure.label,
          .series = {{"", colour, Plot::Style::kFaintLine, points(curve.WithoutSparseBins())},
                     {"", colour, Plot::Style::kLine,
                      points(curve.WithoutSparseBins().Smoothed({25}))}},
          .x_rules = {{0, "front"}},
          .includes = {{0, 0}, {0, 0}}};
}

void AddRegions(Page& page, const Scores& scores, const Measure& measure) {
  page.Heading("Regions");
  page.AddTable(RegionTable(scores, measure));
  if (scores.front.empty()) return;
  const double margin = scores.rule.width.value;
  Plot plot = CurvePlot(scores.curve, measure);
  plot.x_rules.insert(plot.x_rules.end(), {{-margin, "core"}, {margin, "margin"}});
  std::string caption =
      "The infiltration curve: each bin, and smoothed over 50 µm. The tumor is to the left of the "
      "front.";
  if (!measure.counted) caption += " Percentages are of all tissue.";
  page.AddPlot(plot, caption, "curve", Page::Width::kHalf, /*with_data=*/false);
}

std::string PlaceCaption(const Snapshot& field) {
  return "At x " + FormatNumber(field.extent.min.x, 0) + ", y " +
         FormatNumber(field.extent.min.y, 0) + ".";
}

}  // namespace cdscore
