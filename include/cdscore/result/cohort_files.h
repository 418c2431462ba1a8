#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/result/provenance.h"

namespace cdscore {

// cohort.json: what a cohort was last run with.
struct StoredCohort {
  std::string version;
  MethodIdentity method;
  Json config;  // for Options::Apply()

  // Nothing if the folder has none.
  static std::optional<StoredCohort> Read(const fs::path& folder);
  void Write(const fs::path& folder) const;
};

// What a cohort remembers of one slide, besides its result.
struct SlideNote {
  std::string slide;                                   // as the manifest has it
  std::optional<std::pair<uintmax_t, int64_t>> stamp;  // the file's size and time
  std::string fingerprint;
  std::string failed_at;  // the digest of the inputs that it last failed on
  std::string error;
  bool foreign = false;  // its folder holds a result that the cohort did not make

  // Nothing if it is missing or damaged.
  static std::optional<SlideNote> Read(const fs::path& path);
  void Write(const fs::path& path) const;
};

// What must be the same for densities to be comparable.
struct CohortMethod {
  MethodIdentity identity;
  bool artefacts = true;
  bool only_regions = false;
  MarginRule margin;
  std::map<std::string, std::string> stains;  // by the marker's NameKey()
  double min_area_mm2 = 0;

  Json ToJson() const;
};

// The densities that percentiles are taken in: by marker, by region, sorted.
using Distribution = std::map<std::string, std::map<std::string, std::vector<double>>>;

std::string ReferenceText(const CohortMethod& method, const Distribution& densities);

// The saved densities, under the spelling that the markers have in `own`. Throws unless they are of
// the same method, and have the markers of the score.
Distribution ReadReference(const fs::path& path, const CohortMethod& cohort_method,
                           const Distribution& own, const std::vector<std::string>& score_markers);

}  // namespace cdscore
