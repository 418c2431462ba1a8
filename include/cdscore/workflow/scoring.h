#pragma once

#include "cdscore/spatial/scores.h"

namespace cdscore {

// Empty if there are no outlines.
std::string OutlineFingerprint(const std::optional<fs::path>& regions);

// All that decides the scores. `cells` and `outlines` identify their files.
Json ScoreInputs(const std::string& cells, const std::string& outlines,
                 const ScoreSettings& settings);

// Writes and commits the tables, the curve and the report.
void CommitScores(const Detection& detection, Scores& scores, const ScoreSettings& settings,
                  const Json& config, ResultFolder& result);

// The config that makes `score` repeat a scoring of the detection in `folder`.
Json ScoreConfig(const fs::path& folder, const std::optional<fs::path>& regions,
                 const ScoreSettings& settings);

// Scores the detection stored in `folder`, and returns the table of regions.
Table ScoreStoredDetection(const fs::path& folder, const std::optional<fs::path>& regions,
                           const ScoreSettings& settings, const Destination& destination);

}  // namespace cdscore
