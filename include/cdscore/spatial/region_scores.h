#pragma once

#include "cdscore/spatial/census.h"
#include "cdscore/spatial/roles.h"
#include "cdscore/spatial/segment_bvh.h"
#include "cdscore/tissue/pieces.h"

namespace cdscore {

struct MarginRule {
  Microns width{500};       // on either side of the front
  Microns host_depth{100};  // that a front needs
  Microns bin{10};
  Microns reach{2000};  // of the curve, on either side

  // On one side. The curve's bins run from -reach to +reach, and negative is inside the tumor.
  size_t Bins() const { return static_cast<size_t>(std::ceil(reach.value / bin.value)); }
  std::optional<size_t> BinAt(Microns distance, int sign) const;
  Microns CentreOf(size_t index) const;
};

// What the outlines make of one piece of tissue.
struct PieceGeometry {
  Shape tissue;  // less what is excluded
  Shape tumor;   // within that
  std::vector<Segment> front;
  Shape drawn_tumor;  // the outlines around the piece
};

PieceGeometry GeometryOf(const Piece& piece, const Outlines& outlines, const MarginRule& rule,
                         Mpp mpp);

struct RegionCensuses {
  Census tissue;
  Census tumor;
  Census margin;
  Census core;

  RegionCensuses& operator+=(const RegionCensuses& other);
};

struct RegionScores {
  RegionCensuses total;
  std::vector<std::pair<int, RegionCensuses>> pieces;  // by number
  std::vector<std::pair<std::string, Census>> named;

  std::vector<Census> curve;
  std::vector<Segment> front;
  Shape tissue;  // less what is excluded
  Shape tumor;   // within that
};

// Each piece is measured to its own front only.
RegionScores ScoreRegions(const CellIndex& cells, const std::vector<Piece>& pieces,
                          const Outlines& outlines, const MarginRule& rule, Mpp mpp);

}  // namespace cdscore
