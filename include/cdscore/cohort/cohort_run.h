#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/cohort/cohort.h"

namespace cdscore {

// Which slides one run takes on, and whether it only checks them.
struct RunScope {
  std::optional<std::string> shard;
  bool dry_run = false;
  std::vector<std::string> submitted;  // the slides that `submit` found unfinished; empty for all

  bool stores_settings = false;  // a dry run has not, so its tasks do

  void Declare(Options& options);
};

// The one driver of every method: checks the unfinished slides, and brings them up to date.
Outcome RunCohort(const CohortSettings& settings, const RunScope& scope, const Output& output);

// Loads the method. Throws, unless forced, if the folder holds finished slides of another.
Cohort OpenToRun(const CohortSettings& settings, const Output& output);

}  // namespace cdscore
