#include "cdscore/detect/detector.h"

#include "cdscore/detect/peaks.h"
#include "cdscore/detect/suppression.h"
#include "cdscore/io/log.h"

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

}  // namespace

Detector::Detector(Model model, std::unique_ptr<Runtime> runtime, TileGrid grid)
    : model_(std::move(model)), runtime_(std::move(runtime)), grid_(grid) {}

Cells Detector::Detect(const SearchArea& area, bool keep_weak) const {
  const SlideView view(area.slide, model_.mpp.value / area.mpp.value, kScaleTolerance);
  const double level0_radius = area.mpp.ToPixels(model_.suppression_radius);
  const double radius = level0_radius / view.Downsample();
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
    for (Peak& peak : FindPeaks(RunNetwork(*runtime_, rgb), radius)) {
      peak.centre = peak.centre + ToBox(tile.window).min;
      if (!reach.Contains(peak.centre)) continue;
      const Cell cell = OnLevel0(peak.ToCell(), view.Downsample());
      if (!inner.Contains(peak.centre)) {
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
  for (const Cell& cell : SuppressWeaker(on_borders, level0_radius, tile_of)) {
    if (is_wanted(cell)) cells.push_back(cell);
  }
  return cells;
}

}  // namespace cdscore
