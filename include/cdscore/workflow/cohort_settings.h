#pragma once

#include "cdscore/batch/slurm.h"
#include "cdscore/workflow/area_settings.h"
#include "cdscore/workflow/slide_job.h"

namespace cdscore {

struct MergeSettings {
  std::optional<fs::path> reference;
  double min_area_mm2 = 0.1;

  void Declare(Options& options);
};

// One config serves every step of a cohort; each step has flags only for its own part.
struct CohortSettings {
  enum class Step : uint8_t { kRun, kSubmit, kStatus, kMerge };

  fs::path manifest;
  DetectSettings detect;
  AreaSettings area;
  SlurmSettings slurm;
  MergeSettings merge;
  bool reset = false;

  void DeclareFor(Step step, Options& options);
  std::unique_ptr<SlideMethod> MakeMethod() const;

  // Takes `detect` and `area` from the last run or submission into that folder, if there was one.
  void Recall(const fs::path& folder);
  // The identity of the method: that run's, if these settings are still the same. Its model may be
  // gone, or another release's.
  Json IdentityIn(const fs::path& folder) const;
  // `identity` is that of MakeMethod().
  void Store(const fs::path& folder, const Json& identity) const;
};

// Throws, saying what differs, if a run with `identity` would drop the folder's finished results of
// another method, model or release.
void RequireSameMethod(const fs::path& folder, const Json& identity);

}  // namespace cdscore
