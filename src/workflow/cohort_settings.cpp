#include "cdscore/workflow/cohort_settings.h"

#include "cdscore/core/version.h"
#include "cdscore/io/files.h"
#include "cdscore/workflow/methods.h"

#include <algorithm>

namespace cdscore {
namespace {

constexpr const char* kSettingsFile = "cohort.json";

// Null if there is none.
Json ReadStored(const fs::path& folder) {
  const fs::path path = folder / kSettingsFile;
  if (!fs::exists(path)) return nullptr;
  const Json content = ParseJson(ReadText(path), path);
  if (!content.contains("format_version") || !content.contains("finder"))
    throw Error(path, "is where a cohort keeps its settings; rename it, or choose another --out");
  return ReadRecord(path);
}

std::string MethodName(const Json& identity) {
  if (!HasOneStep(identity)) return "detect";
  const std::string name = TextAt(identity, "/method/method");
  return name.empty() ? "stain" : name;
}

Json AnalysisRecord(const CohortSettings& settings) {
  return {RecordOf(settings.detect), RecordOf(settings.area)};
}

bool HoldsResults(const fs::path& folder) {
  return std::ranges::any_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    return entry.is_directory() && fs::exists(entry.path() / kSummaryFile);
  });
}

// Empty if nothing does.
std::string WhatDiffers(const Json& stored, const Json& identity) {
  const Json& earlier = stored.at("finder");
  if (MethodName(earlier) != MethodName(identity))
    return Format("the method {}, not {}", MethodName(earlier), MethodName(identity));
  if (At(earlier, "/results_version") != At(identity, "/results_version")) {
    return Format("cdscore {}, whose figures differ from those of version {}",
                  stored.value("cdscore", "0.2.0 or earlier"), Version());
  }
  return At(earlier, "/model") != At(identity, "/model") ? "another model" : "";
}

}  // namespace

void MergeSettings::Declare(Options& options) {
  options.Add("reference", reference, "Take percentiles in another cohort's reference.json");
  options.Add("min_area_mm2", min_area_mm2, "A patient's region under this has no density")
      .Within(0, 1000);
}

void CohortSettings::DeclareFor(Step step, Options& options) {
  options.Add("manifest", manifest, "A CSV file with a slide column, or a folder of slides")
      .Positional();
  step == Step::kSubmit ? slurm.Declare(options) : options.AddHidden(slurm);
  const size_t first = options.All().size();
  area.Declare(options, "What to do with each slide; stain is dab on IHC and unet on H&E [detect]",
               {"detect", "stain"});
  detect.Declare(options);
  options.Add("reset_settings", reset, "Start from the defaults, not from the last run's settings")
      .Unrecorded();
  if (step != Step::kRun && step != Step::kSubmit) options.HideFrom(first);
  step == Step::kMerge ? merge.Declare(options) : options.AddHidden(merge);
}

std::unique_ptr<SlideMethod> CohortSettings::MakeMethod() const {
  if (area.method.value_or("detect") == "detect") return MakeCellMethod(detect.finder);
  AreaSettings settings = area;
  if (settings.method == "stain") settings.method.reset();
  return MakeAreaMethod(detect.finder, settings);
}

void CohortSettings::Recall(const fs::path& folder) {
  const Json stored = ReadStored(folder);
  if (stored.is_null() || reset) return;
  Options(detect).Apply(At(stored, "/config"), folder);
  const Json& identity = stored.at("finder");
  if (!HasOneStep(identity)) return;
  Options(area).Apply(identity.at("method"), folder);
  area.method = MethodName(identity);
}

Json CohortSettings::IdentityIn(const fs::path& folder) const {
  const Json stored = ReadStored(folder);
  CohortSettings earlier;
  earlier.Recall(folder);
  if (!stored.is_null() && AnalysisRecord(earlier) == AnalysisRecord(*this))
    return stored.at("finder");
  return MakeMethod()->Identity();
}

void CohortSettings::Store(const fs::path& folder, const Json& identity) const {
  fs::create_directories(folder);
  ReplaceFile(folder / kSettingsFile, Dump({{"format_version", kFormatVersion},
                                            {"cdscore", Version()},
                                            {"finder", identity},
                                            {"config", RecordOf(detect)}}));
}

void RequireSameMethod(const fs::path& folder, const Json& identity) {
  const Json stored = ReadStored(folder);
  if (stored.is_null()) return;
  const std::string difference = WhatDiffers(stored, identity);
  if (difference.empty() || !HoldsResults(folder)) return;
  throw Error(folder, Format("holds finished slides of {}; choose another --out, or analyse "
                             "every slide again with --force",
                             difference));
}

}  // namespace cdscore
