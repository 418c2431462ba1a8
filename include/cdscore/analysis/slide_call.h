#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/analysis/slide_job.h"
#include "cdscore/io/output.h"

namespace cdscore {

// What became of one slide of a call.
struct SlideOutcome : FinishedSlide {
  std::string error;  // empty if it went well
};

// Slides named on the command line, each to get a folder of its name.
struct SlideCall {
  std::vector<fs::path> slides;
  std::optional<fs::path> regions;
  AnalysisSettings settings;

  // Declares the slides and the regions.
  void DeclareFiles(Options& options);
  // Throws for a wrong call of `command`.
  void Check(const std::string& command) const;
  // Logs each failure, and goes on with the other slides.
  std::vector<SlideOutcome> Run(const SlideMethod& method, const Output& output) const;
};

// A table of the cells or the area of each slide, for standard output.
Outcome DescribeOutcomes(const std::vector<SlideOutcome>& outcomes, const fs::path& out);

}  // namespace cdscore
