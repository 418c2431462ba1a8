#pragma once

#include "cdscore/workflow/command.h"
#include "cdscore/workflow/slide_job.h"

namespace cdscore {

// What became of one slide of a call.
struct SlideOutcome {
  SlideResult result;
  std::string error;  // empty if it went well
};

// Slides named on the command line, each to get a folder of its name.
struct SlideCall {
  std::vector<fs::path> slides;
  std::optional<fs::path> regions;
  DetectSettings settings;

  // Declares the slides and the regions.
  void DeclareFiles(Options& options);
  // Throws for a wrong call of `command`.
  void Check(const std::string& command) const;
  // Logs each failure, and goes on with the other slides.
  std::vector<SlideOutcome> Run(const SlideMethod& method, const Output& output) const;
};

// A table of these figures of each summary, by column name and JSON pointer.
Outcome Describe(const std::vector<SlideOutcome>& outcomes, const fs::path& out,
                 const std::vector<std::pair<std::string, std::string>>& columns);
Outcome DescribeCells(const std::vector<SlideOutcome>& outcomes, const fs::path& out);

}  // namespace cdscore
