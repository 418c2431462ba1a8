#include "cdscore/cohort/cohort.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "cdscore/core/format.h"
#include "cdscore/core/interrupt.h"
#include "cdscore/io/log.h"

namespace cdscore {

Cohort Cohort::Open(const CohortSettings& settings, const fs::path& out,
                    const MethodIdentity& identity) {
  const AnalysisSettings& analysis = settings.analysis;
  if (settings.manifest.empty())
    throw UsageError("give the cohort's manifest, or a folder of slides");
  if (!analysis.scoring.excluded_pieces.empty())
    throw UsageError("in a cohort, pieces are excluded in the manifest's exclude_pieces column");
  // Nodes are found on H&E, so a patient may have many slides and no marker.
  const bool is_he = identity.Kind() == ResultKind::kNodes && analysis.marker.empty();
  Cohort cohort{{out, analysis, identity},
                Manifest::Read(settings.manifest, is_he ? "HE" : analysis.marker,
                               CoarsestMppFor(identity.Kind()))};
  for (CohortRow& row : cohort.manifest.rows) cohort.folder.KeepEarlierName(row);
  return cohort;
}

Cohort Cohort::OpenAsRun(const CohortSettings& settings, const fs::path& out) {
  Cohort cohort = Open(settings, out, settings.IdentityIn(out));
  cohort.RequireSoundManifest();
  return cohort;
}

void Cohort::RequireSoundManifest() const {
  std::ranges::for_each(manifest.problems, LogError);
  if (!manifest.problems.empty())
    throw Error("the manifest must be corrected first; nothing was changed");
}

std::vector<SlideState> Cohort::States() const {
  std::vector<SlideState> states(manifest.rows.size());
  tbb::parallel_for(size_t{0}, states.size(), [&](size_t i) {
    ThrowIfInterrupted();
    states[i] = folder.StateOf(manifest.rows[i]);
  });
  return states;
}

Json CountByStatus(const std::vector<SlideState>& states) {
  Json counts;
  for (const SlideStatus status : kSlideStatuses)
    counts[Name(status)] = std::ranges::count(states, status, &SlideState::status);
  return counts;
}

std::string DescribeStates(const Cohort& cohort, const std::vector<SlideState>& states) {
  constexpr size_t kMaxListed = 30;
  std::vector<std::string> totals;
  for (const SlideStatus status : kSlideStatuses)
    totals.push_back(
        Format("{} {}", std::ranges::count(states, status, &SlideState::status), Name(status)));
  Table table{{"slide", "status", "error"}};
  for (const SlideStatus status :
       {SlideStatus::kFailed, SlideStatus::kHeld, SlideStatus::kPending}) {
    for (size_t i = 0; i < states.size() && table.rows.size() < kMaxListed; ++i) {
      if (states[i].status == status)
        table.rows.push_back({cohort.manifest.rows[i].slide_text, Name(status), states[i].error});
    }
  }
  if (table.rows.empty()) return Join(totals) + "\n";
  return Format("{}{}\n{}\n", ToText(table), table.rows.size() == kMaxListed ? "...\n" : "",
                Join(totals));
}

}  // namespace cdscore
