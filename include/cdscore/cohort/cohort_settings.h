#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/analysis/analysis_settings.h"
#include "cdscore/cohort/slurm.h"

namespace cdscore {

struct MergeSettings {
  std::optional<fs::path> reference;
  double min_area_mm2 = 0.1;
  std::vector<std::string> score_markers;

  void Declare(Options& options);
};

// One config serves every step of a cohort; each step has flags only for its own part.
struct CohortSettings {
  enum class Step : uint8_t { kRun, kSubmit, kStatus, kMerge };

  fs::path manifest;
  AnalysisSettings analysis;
  SlurmSettings slurm;
  MergeSettings merge;
  bool reset = false;

  void DeclareFor(Step step, Options& options);

  // Takes `analysis` from the last run or submission into that folder, if there was one.
  void Recall(const fs::path& folder);
  // The identity of the method: that run's, if these settings are still the same. Its model may be
  // gone, or another release's.
  MethodIdentity IdentityIn(const fs::path& folder) const;
  void Store(const fs::path& folder, const MethodIdentity& identity) const;
};

// Throws, saying what differs, if a run with `identity` would drop the folder's finished results of
// another method, model or release.
void RequireSameMethod(const fs::path& folder, const MethodIdentity& identity);

}  // namespace cdscore
