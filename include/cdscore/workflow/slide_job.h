#pragma once

#include "cdscore/spatial/scores.h"
#include "cdscore/workflow/cell_finder.h"

namespace cdscore {

// What applies to every slide of a call.
struct DetectSettings {
  std::optional<Mpp> mpp;
  std::string marker;
  bool only_regions = false;
  FinderSettings finder;
  ScoreSettings scoring;

  void Declare(Options& options);
};

// One slide on its way to a result folder.
struct SlideJob {
  fs::path slide;
  std::optional<fs::path> regions;
  DetectSettings settings;
  Destination destination;
  bool shows_progress = true;
  std::vector<std::string> notes;  // shown as warnings

  // Given to `detect --config`, it repeats this job.
  Json Config() const;
  // All that decides the cells, given the files' fingerprints and the finder's identity.
  Json Inputs(const std::string& slide_fingerprint, const std::string& outlines,
              const Json& finder) const;
};

struct SlideResult {
  Json summary;
  Table regions;  // without rows unless it was scored
};

// Detects, and scores too if there are regions.
SlideResult RunSlideJob(const SlideJob& job, const CellFinder& finder);

// A table for the terminal; a slide that failed has no row.
std::string DescribeResults(const std::vector<std::optional<SlideResult>>& results,
                            const fs::path& out);

}  // namespace cdscore
