#pragma once

#include "cdscore/core/units.h"
#include "cdscore/image/mask.h"

namespace cdscore {

// A separate piece of tissue: a specimen, a control, or a core of a microarray.
struct Piece {
  int number = 0;
  Shape shape;
};

// Fragments up to this far apart are one piece, and a gap this wide does not break a front.
inline constexpr Microns kWidestGap{50};

// Numbers the pieces from 1: in reading order, and then the crumbs under 0.05 mm2.
class PieceMap {
 public:
  PieceMap(const Mask& tissue, Mpp mpp);

  int Count() const { return count_; }
  // Of a point in the tissue.
  int NumberAt(Point point) const { return numbers_(raster_.PixelAt(point)); }
  // The piece of each polygon of a part of the tissue. Pieces with none are left out.
  std::vector<Piece> Split(Shape part) const;
  // Where these pieces lie, and a little beyond.
  Shape Around(const std::vector<int>& numbers) const;

 private:
  Raster raster_;
  cv::Mat_<int> numbers_;
  int count_ = 0;
};

Shape Merged(const std::vector<Piece>& pieces);

}  // namespace cdscore
