#include "cdscore/slide/tiler.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace cdscore {
namespace {

// Each new tile shape costs about as much to compile as a tile to run, so there are few shapes.
constexpr int kSizeStep = 256;

int FloorTo(double value, int step) { return cvFloor(value / step) * step; }

// The part of [start, start + length) that is needed to cover [low, high).
cv::Range Shrunk(int start, const TileGrid& grid, double low, double high) {
  const int length = grid.core;
  const int first = std::max(FloorTo(low, grid.step), start);
  const int size = std::min(cvCeil((high - first) / kSizeStep) * kSizeStep, length);
  const int shifted = std::min(first, start + length - size);
  return {shifted, shifted + size};
}

// Where the first core starts; if it can, where its window starts on a block.
int GridStart(double first_needed, int block, const TileGrid& grid) {
  const bool alignable =
      grid.step == kTileStride && block % kTileStride == 0 && block <= grid.core / 4;
  const int aligned = FloorTo(first_needed - grid.margin, block) + grid.margin;
  return (alignable && aligned > 0 ? aligned : FloorTo(first_needed, grid.step)) - grid.shift;
}

// Neighbours in a row share decoded blocks. Runs shorten towards the end, so that the threads
// finish together.
std::vector<cv::Range> SplitIntoRuns(const std::vector<Tile>& tiles, int threads) {
  const int count = static_cast<int>(tiles.size());
  std::vector<cv::Range> runs;
  for (int start = 0, end = 0; start < count; start = end) {
    const int longest = std::max((count - start) / (2 * threads), 1);
    for (end = start + 1; end < count && end - start < longest; ++end) {
      const bool follows = tiles[end].core.x >= tiles[end - 1].core.br().x &&
                           tiles[end].core.y < tiles[start].core.br().y &&
                           !(tiles[end].window & tiles[end - 1].window).empty();
      if (!follows) break;
    }
    runs.emplace_back(start, end);
  }
  return runs;
}

}  // namespace

std::vector<Tile> PlanTiles(const SlideView& view, const Mask& mask, const TileGrid& grid) {
  const double scale = view.Downsample();
  const Box needed = mask.BoundsWithin(mask.raster.extent);
  if (needed.Empty()) return {};
  const int left = GridStart(needed.min.x / scale, view.Block().width, grid);
  const int top = GridStart(needed.min.y / scale, view.Block().height, grid);
  std::vector<Tile> tiles;
  for (int y = top; y * scale < needed.max.y; y += grid.core) {
    for (int x = left; x * scale < needed.max.x; x += grid.core) {
      const Box part = mask.BoundsWithin(
          {{x * scale, y * scale}, {(x + grid.core) * scale, (y + grid.core) * scale}});
      if (part.Empty()) continue;
      const cv::Range xs = Shrunk(x, grid, part.min.x / scale, part.max.x / scale);
      const cv::Range ys = Shrunk(y, grid, part.min.y / scale, part.max.y / scale);
      const cv::Rect core(xs.start, ys.start, xs.size(), ys.size());
      const cv::Point margin(grid.margin, grid.margin);
      if (!core.empty()) tiles.push_back({core, {core.tl() - margin, core.br() + margin}});
    }
  }
  return tiles;
}

void ForEachTile(const SlideView& view, const std::vector<Tile>& tiles,
                 const std::function<void(size_t, const cv::Mat&)>& visit) {
  const int threads = tbb::this_task_arena::max_concurrency();
  const std::vector<cv::Range> runs = SplitIntoRuns(tiles, threads);
  std::atomic<size_t> next_run = 0;
  tbb::parallel_for(0, std::min(threads, static_cast<int>(runs.size())), [&](int /*worker*/) {
    for (size_t run = next_run++; run < runs.size(); run = next_run++) {
      cv::Rect band;
      for (int i = runs[run].start; i < runs[run].end; ++i) band |= tiles[i].window;
      SlideView::BandReader reader(view, band);
      for (int i = runs[run].start; i < runs[run].end; ++i) {
        if (tbb::is_current_task_group_canceling()) return;
        visit(i, reader.Read(tiles[i].window));
      }
    }
  });
}

}  // namespace cdscore
