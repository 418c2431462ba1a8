#include <tbb/parallel_for.h>

#include "cdscore/batch/patients.h"
#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/report/cohort_report.h"
#include "cdscore/workflow/cohort.h"
#include "cdscore/workflow/commands.h"

#include <algorithm>

namespace cdscore {
namespace {

bool AgreeWhereBothSay(const Json& a, const Json& b) {
  const auto items = a.items();
  return std::all_of(items.begin(), items.end(), [&](const auto& item) {
    return !b.contains(item.key()) || b.at(item.key()) == item.value();
  });
}

// The saved densities, under this cohort's spelling of the markers.
Distribution ReadReference(const fs::path& path, const Json& method, const Distribution& own) {
  const Json record = ReadRecord(path);
  const Json& saved = At(record, "/densities_per_mm2");
  if (!saved.is_object())
    throw Error(path,
                "is not a reference distribution; give the reference.json of a merged cohort");
  // The first references state neither their version, nor their stains or what was analysed.
  Json saved_method = {{"results_version", 1},
                       {"stains", method.at("stains")},
                       {"only_regions", method.at("only_regions")}};
  if (At(record, "/method").is_object()) saved_method.update(record.at("method"));
  for (const auto& [key, value] : method.items()) {
    const Json& theirs = At(saved_method, "/" + key);
    if (key == "stains" ? AgreeWhereBothSay(theirs, value) : theirs == value) continue;
    throw Error(path, Format("was made with other {}, so its densities are not comparable; "
                             "run both cohorts alike, with one version of cdscore",
                             key));
  }
  Distribution reference;
  std::vector<std::string> saved_markers;
  for (const auto& [marker, regions] : saved.items()) {
    saved_markers.push_back(marker);
    const auto same = std::ranges::find_if(
        own, [&](const auto& entry) { return NameKey(entry.first) == NameKey(marker); });
    if (same == own.end()) continue;
    for (const auto& [region, unused] : same->second) {
      std::vector<double>& values = reference[same->first][region];
      for (const Json& value : At(regions, "/" + region)) {
        if (!value.is_number()) throw Error(path, "is damaged; copy it again");
        values.push_back(value);
      }
      std::ranges::sort(values);
    }
  }
  if (reference.size() != own.size() || reference.size() != saved.size()) {
    throw Error(
        path, Format("has the markers {}, which are not this cohort's; a score needs the same ones",
                     Join(saved_markers)));
  }
  return reference;
}

std::vector<CohortSlide> ToReportSlides(const Cohort& cohort, std::vector<SlideState> states) {
  const std::vector<std::string>& extras = cohort.GetManifest().extra_columns;
  const auto batch = std::ranges::find(extras, "batch", NameKey);
  std::vector<CohortSlide> slides(states.size());
  tbb::parallel_for(size_t{0}, states.size(), [&](size_t i) {
    const CohortRow& row = cohort.Rows()[i];
    SlideState& state = states[i];
    const bool done = state.status == SlideStatus::kDone;
    const bool has_front = NumberAt(state.scores, "/front_length_um") > 0.0;
    slides[i] = {row.slide_text,
                 MarkerLabel(row),
                 batch == extras.end() ? "" : row.extras[batch - extras.begin()],
                 cohort.FolderOf(row),
                 done ? "" : Name(state.status) + (state.error.empty() ? "" : ": " + state.error),
                 std::move(state.summary),
                 std::move(state.scores),
                 has_front ? Curve::Read(cohort.FolderOf(row) / "curve.csv") : Curve()};
  });
  return slides;
}

std::vector<std::string> Warnings(const std::vector<SlideState>& states) {
  std::vector<std::string> warnings;
  const auto unfinished = std::ranges::count_if(states, &SlideState::IsUnfinished);
  if (unfinished > 0) {
    warnings.push_back(
        Format("{} slides are failed or pending. Their patients have no score, and the others' "
               "percentiles will move once they do.",
               unfinished));
  }
  if (const auto held = std::ranges::count(states, SlideStatus::kHeld, &SlideState::status);
      held > 0) {
    warnings.push_back(
        Format("{} slides are held, and their patients have no score. Look at each report, then "
               "write yes in the manifest's accept column, or a reason in exclude.",
               held));
  }
  if (const auto unlike = std::ranges::count(states, true, &SlideState::unlike); unlike > 0) {
    warnings.push_back(
        Format("{} slides have results from another model, other settings or other files than the "
               "last run's. They are not pooled, and count as pending.",
               unlike));
  }
  return warnings;
}

class CohortMergeCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.DeclareFor(CohortSettings::Step::kMerge, options);
  }

  void RecallSettings(const Output& output) override { settings_.Recall(output.Folder()); }

  Outcome Run(const Output& output) override {
    const Cohort cohort(settings_.manifest, output.Folder(), settings_.detect,
                        settings_.IdentityIn(output.Folder()));
    cohort.RequireSoundManifest();
    // The tables follow the cohort as it advances, so only the merge's own settings are its inputs.
    ResultFolder result(
        output.At(output.Folder()), "merge.json",
        {settings_.manifest.filename(), settings_.merge.reference.value_or("").filename(),
         settings_.merge.min_area_mm2});
    std::vector<SlideState> states = cohort.States();
    const PatientPool pool(cohort.GetManifest(), states, cohort.GetMeasure(),
                           settings_.merge.min_area_mm2);
    const Distribution own = pool.OwnDistribution();
    Json method = cohort.Method(states);
    method["min_area_mm2"] = settings_.merge.min_area_mm2;
    const Distribution reference =
        settings_.merge.reference ? ReadReference(*settings_.merge.reference, method, own) : own;
    const Table patients = pool.ToTable(reference);
    const std::vector<std::string> warnings = Warnings(states);
    const Json record = {
        {"slides", CountByStatus(states)},
        {"patients", patients.rows.size()},
        {"reference", settings_.merge.reference
                          ? "the cohort saved in " + settings_.merge.reference->filename().string()
                          : "this cohort"},
        {"method", method},
        {"warnings", warnings},
        {"versions", Versions()},
        {"config", Options(*this).Record()}};
    const std::string status = DescribeStates(cohort, states);
    result.Write("slides.csv",
                 ToCsv(SlideTable(cohort.GetManifest(), states, cohort.GetMeasure())));
    result.Write("patients.csv", ToCsv(patients));
    result.Write("reference.json", Dump({{"format_version", kFormatVersion},
                                         {"method", method},
                                         {"densities_per_mm2", reference}}));
    CohortReport(ToReportSlides(cohort, std::move(states)), record, patients, cohort.GetMeasure())
        .WriteTo(result);
    result.Commit(record);
    std::ranges::for_each(warnings, LogWarning);
    return {Format("{}{} patients in {}\n", status, patients.rows.size(),
                   (output.Folder() / "patients.csv").string())};
  }

 private:
  CohortSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeCohortMergeCommand() { return std::make_unique<CohortMergeCommand>(); }

}  // namespace cdscore
