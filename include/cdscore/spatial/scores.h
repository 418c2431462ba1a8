#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/spatial/curve.h"
#include "cdscore/spatial/neighbourhoods.h"
#include "cdscore/spatial/phenotype.h"
#include "cdscore/spatial/region_scores.h"
#include "cdscore/spatial/score_settings.h"

namespace cdscore {

// What a cohort keeps of each slide's scores.
struct ScoreTotals {
  StandardRegions regions;
  Figure front_length_um;  // if a tumor is outlined
  std::vector<std::string> warnings;
  std::vector<std::string> held;                            // for its outlines
  std::vector<std::pair<std::string, RegionTotals>> named;  // further margins, and the user's own

  // In the order of regions.csv.
  std::vector<std::pair<std::string, std::optional<RegionTotals>>> AllRegions() const;
};

// From each cell of the scored class to the nearest tumor cell, in micrometres.
struct TumorDistances {
  Figure median;
  Figure lower_quartile;
  Figure upper_quartile;
  Figure share_within_20_um;
};

struct PhenotypeCall {
  PhenotypePreset preset;
  std::optional<std::string> phenotype;
};

// What only cells can tell.
struct CellScores {
  double excluded_area_mm2 = 0;
  PositivityRule positivity;
  TumorDistances nearest_tumor_cell;
  std::vector<Hotspot> hotspots;
  std::vector<PhenotypeCall> phenotypes;
};

struct Scores : ScoreTotals {
  std::vector<std::pair<int, StandardRegions>> pieces;  // by number
  Curve curve;
  std::optional<CurvePeak> peak;
  CellScores cells;  // empty for a mask
  // What they were made with.
  OutlineFile drawn;
  MarginRule rule;
  std::vector<Segment> front;

  // `amount` gives what the curve shows of a bin.
  static Scores Of(const RegionScores& scored, const OutlineFile& outlines, const MarginRule& rule,
                   Mpp mpp, const std::function<double(const RegionTotals&)>& amount);

  bool HasTumor() const { return regions.tumor.has_value(); }
};

}  // namespace cdscore
