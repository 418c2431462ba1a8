#pragma once

#include <string>
#include <vector>

#include "cdscore/cohort/cohort_folder.h"
#include "cdscore/cohort/cohort_settings.h"
#include "cdscore/cohort/manifest.h"
#include "cdscore/result/provenance.h"
#include "cdscore/result/slide_status.h"

namespace cdscore {

// A manifest, and the folder of its results.
struct Cohort {
  CohortFolder folder;
  Manifest manifest;

  static Cohort Open(const CohortSettings& settings, const fs::path& out,
                     const MethodIdentity& identity);
  // With the method that it was last run with. Throws unless the manifest is sound.
  static Cohort OpenAsRun(const CohortSettings& settings, const fs::path& out);

  // Logs the manifest's problems, and throws if it has any.
  void RequireSoundManifest() const;
  // One for each row, found on all threads.
  std::vector<SlideState> States() const;
};

// Counts by status, and the slides that need attention.
std::string DescribeStates(const Cohort& cohort, const std::vector<SlideState>& states);
Json CountByStatus(const std::vector<SlideState>& states);

}  // namespace cdscore
