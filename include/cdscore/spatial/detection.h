#pragma once

#include "cdscore/core/cell.h"
#include "cdscore/core/region.h"
#include "cdscore/io/result_folder.h"
#include "cdscore/slide/snapshot.h"
#include "cdscore/tissue/pieces.h"

namespace cdscore {

inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kCellsFile = "cells.csv";
inline constexpr const char* kMaskFile = "mask.tif";
inline constexpr const char* kNodesFile = "nodes.geojson";
inline constexpr const char* kOverviewFile = "pictures/overview.jpg";

// Besides the artefacts, the parts of the tissue that were not searched.
inline constexpr const char* kNotAnalysed = "Not analysed";
inline constexpr const char* kExcludedPiece = "Excluded piece";

// What `detect` found on one slide: all that scoring and reports need, so neither opens the slide.
struct Detection {
  Json summary = Json::object();
  SlideFrame frame;
  Mpp mpp;
  Cells cells;
  std::vector<Piece> pieces;  // the tissue that was searched
  Regions left_out;           // the rest of the tissue
  Snapshot overview;
  std::vector<Snapshot> fields;

  bool HasOnlyImmune() const {
    return summary.contains("counts") && At(summary, "/counts/tumor").is_null();
  }

  // Writes all but the report, and returns the record to commit.
  Json Save(ResultFolder& result) const;
  // The same less the cells, which the other methods do not have.
  Json SaveTissue(ResultFolder& result) const;
  // The same less the tissue.
  Json SaveOverview(ResultFolder& result) const;
  static Detection Load(const fs::path& folder);
  // Only the summary, the frame and the resolution.
  static Detection LoadSummary(const fs::path& folder);
};

}  // namespace cdscore
