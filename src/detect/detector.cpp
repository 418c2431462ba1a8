#include "cdscore/detect/detector.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "cdscore/detect/anchor_boxes.h"
#include "cdscore/detect/likelihood.h"
#include "cdscore/detect/peaks.h"
#include "cdscore/io/log.h"
#include "cdscore/nn/anchors.h"

namespace cdscore {
namespace {

// Two tiles place one cell slightly differently. Each reports cells this far beyond its core, so
// that a cell on the border is never disowned by both; suppression then removes the double.
constexpr double kOverreach = 2;

struct TileCells {
  CellTable inner;
  CellTable on_border;
};

double RoundTo(double value, double per_unit) { return std::round(value * per_unit) / per_unit; }

Cell OnLevel0(Cell cell, double downsample) {
  cell.centre = {RoundTo(cell.centre.x * downsample, 10), RoundTo(cell.centre.y * downsample, 10)};
  cell.width = static_cast<float>(RoundTo(cell.width * downsample, 10));
  cell.height = static_cast<float>(RoundTo(cell.height * downsample, 10));
  cell.score = static_cast<float>(RoundTo(cell.score, 1000));
  return cell;
}

// In the pixels that the network saw.
Cells CellsOf(const Model& model, const std::vector<HeadMaps>& outputs, Mpp seen_at,
              bool immune_marker, const std::function<float(Point)>& epithelium_logit,
              bool keep_weak) {
  const SuppressionRule rule = SuppressionOf(model, seen_at);
  if (model.Kind() == Architecture::kLikelihood) {
    const float threshold = model.thresholds[Index(CellClass::kImmune)];
    return CellsOfMap(LikelihoodMap(outputs[0]), seen_at, threshold,
                      keep_weak ? kLowestScore : threshold);
  }
  if (model.Kind() == Architecture::kRetinaNet) {
    const float threshold =
        std::ranges::min(std::span(model.thresholds).first<kBuiltInClassCount>());
    return SuppressWeaker(DecodeAnchorBoxes(outputs, keep_weak ? kLowestScore : threshold), rule);
  }
  Cells cells;
  const Architecture& design = model.Design();
  const bool tells_stain =
      model.stain == Stain::kIhc &&
      (design.head == CellHead::kStainAndLineage || (immune_marker && design.classes.IsBuiltIn()));
  for (Peak& peak : FindPeaks(outputs[0], design, rule.radius)) {
    if (epithelium_logit && design.classes.IsBuiltIn())
      peak.WeighTissue(epithelium_logit(peak.centre));
    Cell& cell = cells.emplace_back(peak.ToCell(immune_marker));
    if (tells_stain) cell.positive = peak.positive > 0.5F ? 1 : 0;
  }
  return cells;
}

}  // namespace

SuppressionRule SuppressionOf(const Model& model, Mpp mpp) {
  return {mpp.ToPixels(model.suppression_radius),
          model.Kind() == Architecture::kRetinaNet ? kRetinaNetOverlap : 0};
}

TileGrid GridFor(const Model& model, TileGrid grid) {
  const Architecture& architecture = model.Design();
  grid.core = std::min(grid.core, architecture.largest_tile);
  grid.margin = std::max(grid.margin, architecture.min_margin);
  return grid;
}

Detector::Detector(Model model, std::unique_ptr<Runtime> runtime, TileGrid grid)
    : model_(std::move(model)), runtime_(std::move(runtime)), grid_(GridFor(model_, grid)) {}

Snapshot Detector::ShowLikelihood(const Slide& slide, Mpp mpp, const Box& area) const {
  return Snapshot::Tinted(
      {slide, model_.mpp.value / mpp.value, kScaleTolerance}, area, [&](const cv::Mat& rgb) {
        return LikelihoodByPixel(LikelihoodMap(RunNetwork(*runtime_, rgb)[0]), rgb.size());
      });
}

CellTable Detector::Detect(const SearchArea& area, bool keep_weak) const {
  const SlideView view(area.slide, model_.mpp.value / area.mpp.value, kScaleTolerance);
  const Mpp seen_at{area.mpp.value * view.Downsample()};
  const double radius = SuppressionOf(model_, seen_at).radius;
  const auto is_wanted = [&](const Cell& cell) {
    return (keep_weak ? cell.score >= kLowestScore : model_.Accepts(cell)) &&
           area.mask.Contains(cell.centre);
  };

  const std::vector<Tile> tiles = PlanTiles(view, area.mask, grid_);
  CellTable no_cells{.classes = model_.Classes()};
  for (const CellMeasurement& measurement : area.measurements)
    no_cells.measurements.push_back({measurement.name, measurement.decimals});
  std::vector<TileCells> found(tiles.size(), {no_cells, no_cells});
  std::optional<Progress> progress;
  if (!area.progress_label.empty()) progress.emplace(area.progress_label, tiles.size());
  ForEachTile(view, tiles, [&](size_t index, const cv::Mat& rgb) {
    const Tile& tile = tiles[index];
    if (area.inspect) area.inspect(view, tile, rgb);
    const Box reach = ToBox(tile.core).Grown(kOverreach);
    const Box inner = ToBox(tile.core).Grown(-kOverreach - radius);
    std::function<float(Point)> epithelium_logit;
    if (area.epithelium != nullptr)
      epithelium_logit = [&](Point place) {
        return area.epithelium->LogitAt((place + ToBox(tile.window).min) * view.Downsample());
      };
    for (const Cell& in_tile : CellsOf(model_, RunNetwork(*runtime_, rgb), seen_at,
                                       area.immune_marker, epithelium_logit, keep_weak)) {
      Cell in_view = in_tile;
      in_view.centre = in_tile.centre + ToBox(tile.window).min;
      if (!reach.Contains(in_view.centre)) continue;
      const Cell cell = OnLevel0(in_view, view.Downsample());
      const bool is_inner = inner.Contains(in_view.centre);
      if (is_inner && !is_wanted(cell)) continue;
      CellTable& table = is_inner ? found[index].inner : found[index].on_border;
      table.cells.push_back(cell);
      for (size_t i = 0; i < area.measurements.size(); ++i) {
        const CellMeasurement& column = area.measurements[i];
        // As it will be stored, so that scoring gives the same now and later.
        table.measurements[i].values.push_back(static_cast<float>(
            RoundTo(column.measure({rgb, seen_at, in_tile}), std::pow(10, column.decimals))));
      }
    }
    found[index].inner.cells.shrink_to_fit();
    if (progress) progress->Advance();
  });

  CellTable on_borders = no_cells;
  std::vector<int> tile_of;
  size_t count = 0;
  for (int index = 0; const TileCells& tile : found) {
    on_borders.Append(tile.on_border);
    tile_of.resize(on_borders.cells.size(), index++);
    count += tile.inner.cells.size() + tile.on_border.cells.size();
  }
  CellTable table = no_cells;
  table.Reserve(count);
  for (TileCells& tile : found) {
    table.Append(tile.inner);
    tile = {};
  }
  CellTable stitched =
      on_borders.Rows(Survivors(on_borders.cells, SuppressionOf(model_, area.mpp), tile_of));
  stitched.KeepIf(is_wanted);
  table.Append(stitched);
  return table;
}

}  // namespace cdscore
