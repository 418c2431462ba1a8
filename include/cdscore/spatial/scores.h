#pragma once

#include "cdscore/io/options.h"
#include "cdscore/spatial/curve.h"
#include "cdscore/spatial/detection.h"
#include "cdscore/spatial/neighbourhoods.h"
#include "cdscore/spatial/region_scores.h"

namespace cdscore {

inline constexpr const char* kScoresFile = "scores.json";

struct ScoreSettings {
  RoleMap roles;
  MarginRule margin;
  std::vector<int> excluded_pieces;
  double min_on_tissue = 0.5;
  std::optional<double> inflamed_core;
  std::optional<double> excluded_margin;
  bool qupath_crop = true;

  void Declare(Options& options, bool with_phenotypes = true);
};

// Outlines, and the file to blame for them. Both are empty when there are none.
struct OutlineFile {
  fs::path path;
  Outlines outlines;

  static OutlineFile Read(const std::optional<fs::path>& path, const SlideFrame& frame,
                          const ScoreSettings& settings);
};

struct Scores {
  Json record;  // scores.json
  Table regions;
  Table pieces;
  Curve curve;
  Outlines outlines;
  std::vector<Segment> front;
  std::vector<Hotspot> hotspots;
};

// Throws if the outlines miss the tissue, or reach into tissue that was not analysed.
Scores Score(const Detection& detection, const OutlineFile& outlines,
             const ScoreSettings& settings);

// A row for each entry of a record's "regions".
Table RegionTable(const Json& regions, const std::vector<std::string>& columns);
// Records the front's length, and warns if there is none.
void DescribeFront(Scores& scores, const OutlineFile& outlines, Mpp mpp);

// Another tool's cells, whose tissue is all that the outlines cover.
Detection DetectionOfCells(Cells cells, const OutlineFile& outlines, const SlideFrame& frame,
                           Mpp mpp);

// Throws unless each number is that of a piece, from 1 to `count`.
void RequirePieces(const std::vector<int>& numbers, int count);

}  // namespace cdscore
