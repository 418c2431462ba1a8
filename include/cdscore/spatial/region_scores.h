#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cdscore/spatial/margin_rule.h"
#include "cdscore/spatial/region_totals.h"
#include "cdscore/spatial/roles.h"
#include "cdscore/spatial/segment_bvh.h"
#include "cdscore/tissue/pieces.h"

namespace cdscore {

// What is added up over regions, be it cells or a mask, within some shape.
class RegionContents {
 public:
  virtual ~RegionContents() = default;

  // `shape` lies within this one's.
  virtual std::unique_ptr<RegionContents> Within(const Shape& shape) const = 0;
  virtual RegionTotals Totals() const = 0;
  // For each of the rule's zones. The front does not cross the shape.
  virtual std::vector<RegionTotals> ByZone(const SegmentBvh& front,
                                           const MarginRule& rule) const = 0;
};

struct RegionScores {
  StandardRegions total;
  std::vector<std::pair<int, StandardRegions>> pieces;  // by number
  std::vector<std::pair<std::string, RegionTotals>> named;
  std::vector<RegionTotals> bins;  // of the curve
  std::vector<Segment> front;
  Shape tissue;  // less what is excluded
  Shape tumor;   // within that
};

// Each piece is measured to its own front only.
RegionScores ScoreRegions(const RegionContents& slide, const std::vector<Piece>& pieces,
                          const Outlines& outlines, const MarginRule& rule, Mpp mpp);

// Where each cell lies, for users' own analyses.
struct CellPlaces {
  std::vector<const char*> regions;  // core, inner_margin, outer_margin, host or excluded
  std::vector<float>
      distances_um;  // from its piece's front, negative in the tumor; NaN without one
};

CellPlaces PlaceCells(const Cells& cells, const std::vector<Piece>& pieces,
                      const Outlines& outlines, const MarginRule& rule, Mpp mpp);

}  // namespace cdscore
