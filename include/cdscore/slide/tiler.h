#pragma once

#include <functional>

#include "cdscore/image/mask.h"
#include "cdscore/slide/slide_view.h"

namespace cdscore {

// In pixels of a view. Cores do not overlap; a window is a core and the margin that it needs.
struct Tile {
  cv::Rect core;
  cv::Rect window;
};

// Windows start on multiples of this, the largest stride of any network, so that a network sees a
// place in the same phase from every tile.
inline constexpr int kTileStride = 32;

// All in multiples of kTileStride.
struct TileGrid {
  int core = 1024;
  int margin = 32;
  int shift = 0;           // moves the grid up and left
  int step = kTileStride;  // cores start on multiples of this
};

// Tiles in reading order whose cores cover the mask, and shrink where it is sparse.
std::vector<Tile> PlanTiles(const SlideView& view, const Mask& mask, const TileGrid& grid);

// Calls visit(index, the window's pixels) for each tile, on all threads and in no fixed order.
void ForEachTile(const SlideView& view, const std::vector<Tile>& tiles,
                 const std::function<void(size_t, const cv::Mat&)>& visit);

}  // namespace cdscore
