#pragma once

#include <optional>
#include <vector>

#include "cdscore/core/region.h"
#include "cdscore/tissue/pieces.h"

namespace cdscore {

// Besides the artefacts, the parts of the tissue that were not searched.
inline constexpr const char* kNotAnalysed = "Not analysed";
inline constexpr const char* kExcludedPiece = "Excluded piece";

// A slide's tissue as shapes: all that scoring needs of it, so scoring never opens the slide.
struct TissueOutlines {
  Mpp mpp;
  Box extent;                       // of the scan
  int piece_count = 0;              // of all the tissue
  std::vector<Piece> pieces;        // the tissue that was analysed
  std::optional<Shape> epithelium;  // within the pieces, if it was mapped
  Regions left_out;                 // the rest of it
};

}  // namespace cdscore
