#pragma once

#include <optional>
#include <string>

#include "cdscore/io/result_folder.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

// Writes all of a result but its report and its mask, and returns the record to commit. `methods`
// is the methods paragraph of a result that has its scores within it. `scores` may be null.
Json WriteSlideResult(const SlideResult& result, const Scores* scores, const Json& config,
                      const std::string& methods, ResultFolder& folder);

// The same for the scores of cells.
Json WriteCellScores(const Scores& scores, const SlideSummary& summary, const Json& config,
                     const std::string& methods, ResultFolder& folder);

// For scripts, a summary's `held` also has the reasons of its latest scores. This brings them up to
// date.
void MirrorHeldOutlines(const fs::path& folder, const Scores& scores);

struct StoredSummary : SlideSummary {
  RecordIndex index;
};

// These take the folder of one slide.
bool IsSlideResult(const fs::path& folder);
StoredSummary ReadSummary(const fs::path& folder);
// Throws unless it is a result of cells, and whole.
SlideResult ReadCellResult(const fs::path& folder);

// Named "Node 1" and so on.
Regions NodeOutlines(const NodeDetections& detections);

// The tumor and the exclusions that a result was last scored with, and the settings of its margin
// and pieces.
struct ScoredOutlines {
  Outlines outlines;
  ScoreSettings settings;
};

// Nothing unless it was scored within outlines.
std::optional<ScoredOutlines> ReadScoredOutlines(const fs::path& folder, const SlideFrame& frame);

}  // namespace cdscore
