#include "cdscore/detect/detector.h"

#include "cdscore/detect/anchor_boxes.h"
#include "cdscore/detect/likelihood.h"
#include "cdscore/detect/peaks.h"
#include "cdscore/io/log.h"
#include "cdscore/nn/anchors.h"

#include <algorithm>

namespace cdscore {
namespace {

// Two tiles place one cell slightly differently. Each reports cells this far beyond its core, so
// that a cell on the border is never disowned by both; suppression then removes the double.
constexpr double kOverreach = 2;

struct TileCells {
  Cells inner;
  Cells on_border;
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
              bool immune_marker, bool keep_weak) {
  const SuppressionRule rule = SuppressionOf(model, seen_at);
  if (model.Kind() == Architecture::kLikelihood) {
    const float threshold = model.thresholds[Index(CellClass::kImmune)];
    return CellsOfMap(LikelihoodMap(outputs[0]), seen_at, threshold,
                      keep_weak ? kLowestScore : threshold);
  }
  if (model.Kind() == Architecture::kRetinaNet) {
    return SuppressWeaker(
        DecodeAnchorBoxes(outputs, keep_weak ? kLowestScore : std::ranges::min(model.thresholds)),
        rule);
  }
  Cells cells;
  for (const Peak& peak : FindPeaks(outputs[0], model.Head(), rule.radius))
    cells.push_back(peak.ToCell(immune_marker));
  return cells;
}

}  // namespace

SuppressionRule SuppressionOf(const Model& model, Mpp mpp) {
  return {mpp.ToPixels(model.suppression_radius),
          model.Kind() == Architecture::kRetinaNet ? kRetinaNetOverlap : 0};
}

TileGrid GridFor(const Model& model, TileGrid grid) {
  const Architecture& architecture = ArchitectureNamed(model.architecture);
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

Cells Detector::Detect(const SearchArea& area, bool keep_weak) const {
  const SlideView view(area.slide, model_.mpp.value / area.mpp.value, kScaleTolerance);
  const Mpp seen_at{area.mpp.value * view.Downsample()};
  const double radius = SuppressionOf(model_, seen_at).radius;
  const auto is_wanted = [&](const Cell& cell) {
    return (keep_weak ? cell.score >= kLowestScore : model_.Accepts(cell)) &&
           area.mask.Contains(cell.centre);
  };

  const std::vector<Tile> tiles = PlanTiles(view, area.mask, grid_);
  std::vector<TileCells> found(tiles.size());
  std::optional<Progress> progress;
  if (!area.progress_label.empty()) progress.emplace(area.progress_label, tiles.size());
  ForEachTile(view, tiles, [&](size_t index, const cv::Mat& rgb) {
    const Tile& tile = tiles[index];
    if (area.inspect) area.inspect(view, tile, rgb);
    const Box reach = ToBox(tile.core).Grown(kOverreach);
    const Box inner = ToBox(tile.core).Grown(-kOverreach - radius);
    for (Cell seen :
         CellsOf(model_, RunNetwork(*runtime_, rgb), seen_at, area.immune_marker, keep_weak)) {
      seen.centre = seen.centre + ToBox(tile.window).min;
      if (!reach.Contains(seen.centre)) continue;
      const Cell cell = OnLevel0(seen, view.Downsample());
      if (!inner.Contains(seen.centre)) {
        found[index].on_border.push_back(cell);
      } else if (is_wanted(cell)) {
        found[index].inner.push_back(cell);
      }
    }
    found[index].inner.shrink_to_fit();
    if (progress) progress->Advance();
  });

  Cells on_borders;
  std::vector<int> tile_of;
  size_t count = 0;
  for (const TileCells& tile : found) {
    on_borders.insert(on_borders.end(), tile.on_border.begin(), tile.on_border.end());
    tile_of.resize(on_borders.size(), static_cast<int>(&tile - found.data()));
    count += tile.inner.size() + tile.on_border.size();
  }
  Cells cells;
  cells.reserve(count);
  for (TileCells& tile : found) {
    cells.insert(cells.end(), tile.inner.begin(), tile.inner.end());
    tile = {};
  }
  for (const Cell& cell : SuppressWeaker(on_borders, SuppressionOf(model_, area.mpp), tile_of)) {
    if (is_wanted(cell)) cells.push_back(cell);
  }
  return cells;
}

}  // namespace cdscore
