#pragma once

#include <optional>

#include "cdscore/analysis/frame_settings.h"
#include "cdscore/annotation/class_names.h"
#include "cdscore/io/result_folder.h"
#include "cdscore/io/table.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

// Each of these scores cells, stores the tables, the curve and the report, and returns the table of
// regions.

Table CommitScores(const SlideResult& result, const Scores& scores, const Json& config,
                   ResultFolder& folder);

// Of the result in `folder`.
Table ScoreStoredCells(const fs::path& folder, const std::optional<fs::path>& regions,
                       const ScoreSettings& settings, const Destination& destination);

// Any file of cells, whose tissue is what the regions cover.
struct CellFileScoring {
  fs::path cells;
  fs::path regions;
  FrameSettings frame;
  ClassMap aliases;
  ScoreSettings settings;

  Table Run(const Json& config, const Destination& destination) const;
};

// The config that makes `score` repeat a scoring of the result in `folder`.
Json ScoreConfig(const fs::path& folder, const std::optional<fs::path>& regions,
                 const ScoreSettings& settings);

}  // namespace cdscore
