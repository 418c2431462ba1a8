#include "cdscore/cohort/cohort_settings.h"

#include <algorithm>

#include "cdscore/analysis/methods.h"
#include "cdscore/core/format.h"
#include "cdscore/core/version.h"
#include "cdscore/result/cohort_files.h"
#include "cdscore/result/slide_files.h"

namespace cdscore {
namespace {

// All but the method and the area's settings, which its identity holds.
Options SharedOptions(AnalysisSettings& settings) {
  Options options;
  settings.DeclareForCells(options);
  return options;
}

Json ComparableRecord(AnalysisSettings settings) {
  settings.method = MethodOf(settings).name;
  return RecordOf(settings);
}

bool HoldsResults(const fs::path& folder) {
  return std::ranges::any_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    return entry.is_directory() && IsSlideResult(entry.path());
  });
}

// Empty if nothing does.
std::string WhatDiffers(const StoredCohort& stored, const MethodIdentity& identity) {
  const MethodIdentity& earlier = stored.method;
  if (earlier.Name() != identity.Name())
    return Format("the method {}, not {}", earlier.Name(), identity.Name());
  if (earlier.ResultsVersion() != identity.ResultsVersion())
    return Format("cdscore {}, whose figures differ from those of version {}", stored.version,
                  Version());
  return earlier.ModelHashes() != identity.ModelHashes() ? "another model" : "";
}

}  // namespace

void MergeSettings::Declare(Options& options) {
  options.Add("reference", reference, "Take percentiles in another cohort's reference.json");
  options.Add("score_marker", score_markers,
              "A marker of the patient score; give it again for more [CD3 and CD8]");
  options.Add("min_area_mm2", min_area_mm2, "A patient's region under this has no density")
      .Within(0, 1000);
}

void CohortSettings::DeclareFor(Step step, Options& options) {
  options.Add("manifest", manifest, "A CSV file with a slide column, or a folder of slides")
      .Positional();
  const auto declare_if = [&](bool has_flags, auto& settings) {
    const size_t first = options.All().size();
    settings.Declare(options);
    if (!has_flags) options.HideFrom(first);
  };
  const bool analyses = step == Step::kRun || step == Step::kSubmit;
  declare_if(step == Step::kSubmit, slurm);
  declare_if(analyses, analysis);
  Option& option =
      options
          .Add("reset_settings", reset, "Start from the defaults, not from the last run's settings")
          .Unrecorded();
  if (!analyses) option.ConfigOnly();
  declare_if(step == Step::kMerge, merge);
}

void CohortSettings::Recall(const fs::path& folder) {
  const std::optional<StoredCohort> stored = StoredCohort::Read(folder);
  if (!stored || reset) return;
  SharedOptions(analysis).Apply(stored->config, folder);
  Options(analysis.area).Apply(stored->method.AreaConfig(), folder);
  if (stored->method.Kind() != ResultKind::kCells) analysis.method = stored->method.Name();
}

MethodIdentity CohortSettings::IdentityIn(const fs::path& folder) const {
  const std::optional<StoredCohort> stored = StoredCohort::Read(folder);
  CohortSettings earlier;
  earlier.Recall(folder);
  if (stored && ComparableRecord(earlier.analysis) == ComparableRecord(analysis))
    return stored->method;
  return MakeMethod(analysis)->Identity();
}

void CohortSettings::Store(const fs::path& folder, const MethodIdentity& identity) const {
  AnalysisSettings recorded = analysis;
  StoredCohort{Version(), identity, SharedOptions(recorded).Record()}.Write(folder);
}

void RequireSameMethod(const fs::path& folder, const MethodIdentity& identity) {
  const std::optional<StoredCohort> stored = StoredCohort::Read(folder);
  if (!stored) return;
  const std::string difference = WhatDiffers(*stored, identity);
  if (difference.empty() || !HoldsResults(folder)) return;
  throw Error(folder, Format("holds finished slides of {}; choose another --out, or analyse every "
                             "slide again with --force",
                             difference));
}

}  // namespace cdscore
