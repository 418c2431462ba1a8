#include "cdscore/cohort/cohort_merge.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "cdscore/analysis/node_tables.h"
#include "cdscore/cohort/cross_checks.h"
#include "cdscore/cohort/patients.h"
#include "cdscore/cohort/slide_table.h"
#include "cdscore/core/format.h"
#include "cdscore/io/log.h"
#include "cdscore/result/curve_file.h"
#include "cdscore/result/versions.h"

namespace cdscore {
namespace {

std::vector<CohortSlide> ToReportSlides(const Cohort& cohort, std::vector<SlideState> states) {
  const std::vector<std::string>& extras = cohort.manifest.extra_columns;
  const auto batch = std::ranges::find(extras, "batch", NameKey);
  std::vector<CohortSlide> slides(states.size());
  tbb::parallel_for(size_t{0}, states.size(), [&](size_t i) {
    const CohortRow& row = cohort.manifest.rows[i];
    CohortSlide& slide = slides[i];
    slide = {.name = row.slide_text,
             .marker = MarkerLabel(row),
             .batch = batch == extras.end() ? "" : row.extras[batch - extras.begin()],
             .folder = cohort.folder.FolderOf(row),
             .state = std::move(states[i])};
    if (slide.state.scores.front_length_um > 0.0)
      slide.curve = ReadCurve(slide.folder / kCurveFile).curve;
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
  if (const auto flagged = std::ranges::count_if(
          states, [](const SlideState& state) { return !state.flags.empty(); });
      flagged > 0)
    warnings.push_back(
        Format("{} slides may be mixed up; see the flags in patients.csv.", flagged));
  return warnings;
}

// The classes are those of the results: the model itself may be gone.
Measure MeasureOf(const Cohort& cohort, const std::vector<SlideState>& states) {
  const auto first = std::ranges::find_if(states, &SlideState::HasResult);
  if (first != states.end()) return first->summary.ScoredMeasure();
  return cohort.folder.Identity().Kind() == ResultKind::kArea ? Measure::PositiveArea()
                                                              : Measure::CellDensity();
}

CohortMethod MethodOfCohort(const Cohort& cohort, const std::vector<SlideState>& states,
                            const MergeSettings& merge) {
  const AnalysisSettings& settings = cohort.folder.GetSettings();
  CohortMethod method{.identity = cohort.folder.Identity(),
                      .artefacts = settings.models.artefacts,
                      .only_regions = settings.only_regions,
                      .margin = settings.scoring.margin,
                      .min_area_mm2 = merge.min_area_mm2};
  for (size_t i = 0; const SlideState& state : states) {
    const std::string marker = NameKey(MarkerLabel(cohort.manifest.rows[i++]));
    if (state.status == SlideStatus::kDone && state.summary.stain)
      method.stains[marker] = Name(*state.summary.stain);
  }
  return method;
}

Outcome MergeScores(const Cohort& cohort, const CohortSettings& settings, const Json& config,
                    const Output& output) {
  const MergeSettings& merge = settings.merge;
  // The tables follow the cohort as it advances, so only the merge's own settings are its inputs.
  Json inputs = {settings.manifest.filename(), merge.reference.value_or("").filename(),
                 merge.min_area_mm2};
  if (!merge.score_markers.empty()) inputs.push_back(merge.score_markers);
  ResultFolder folder(output.At(output.Folder()), kMergeFile, inputs);
  std::vector<SlideState> states = cohort.States();
  FlagMixUps(cohort.manifest, states);
  CohortOverview overview{.measure = MeasureOf(cohort, states),
                          .reference = "this cohort",
                          .warnings = Warnings(states)};
  const PatientPool pool(cohort.manifest, states, overview.measure, merge.min_area_mm2,
                         merge.score_markers);
  const CohortMethod method = MethodOfCohort(cohort, states, merge);
  Distribution reference = pool.OwnDistribution();
  if (merge.reference) {
    reference = ReadReference(*merge.reference, method, reference, pool.ScoreMarkers());
    overview.reference = "the cohort saved in " + merge.reference->filename().string();
  }
  overview.patients = pool.ToTable(reference);
  overview.score_markers = pool.ScoreMarkers();

  const size_t patients = overview.patients.rows.size();
  const Json record = {{"slides", CountByStatus(states)},
                       {"patients", patients},
                       {"score_markers", pool.ScoreMarkers()},
                       {"reference", overview.reference},
                       {"method", method.ToJson()},
                       {"warnings", overview.warnings}};
  const std::string status = DescribeStates(cohort, states);
  folder.Write(kSlideTableFile, ToCsv(SlideTable(cohort.manifest, states, overview.measure)));
  folder.Write(kPatientTableFile, ToCsv(overview.patients));
  folder.Write(kMeasurementTableFile, ToCsv(pool.ToLongTable()));
  folder.Write(kReferenceFile, ReferenceText(method, reference));
  overview.slides = ToReportSlides(cohort, std::move(states));
  CohortReport(overview).WriteTo(folder);
  folder.Commit(WithProvenance(record, config));
  std::ranges::for_each(overview.warnings, LogWarning);
  return {Format("{}{} patients in {}\n", status, patients,
                 (output.Folder() / kPatientTableFile).string())};
}

Outcome MergeNodes(const Cohort& cohort, const CohortSettings& settings, const Json& config,
                   const Output& output) {
  // The tables follow the cohort as it advances.
  ResultFolder folder(output.At(output.Folder()), kNodeRecordFile, settings.manifest.filename());
  std::vector<Json> further;
  for (const CohortRow& row : cohort.manifest.rows) {
    Json columns = {{"patient", row.patient}};
    AddManifestColumns(columns, cohort.manifest.ExtrasOf(row));
    further.push_back(columns);
  }
  return CommitNodeTables(ToReportSlides(cohort, cohort.States()), further, config, output.Folder(),
                          folder);
}

}  // namespace

Outcome MergeCohort(const CohortSettings& settings, const Json& config, const Output& output) {
  const Cohort cohort = Cohort::OpenAsRun(settings, output.Folder());
  const bool has_nodes = cohort.folder.Identity().Kind() == ResultKind::kNodes;
  return has_nodes ? MergeNodes(cohort, settings, config, output)
                   : MergeScores(cohort, settings, config, output);
}

Outcome RunAndMergeCohort(const CohortSettings& settings, const RunScope& scope, const Json& config,
                          const Output& output) {
  Outcome run = RunCohort(settings, scope, output);
  if (scope.dry_run) return run;
  if (scope.shard) {
    const std::vector<SlideState> states = Cohort::OpenAsRun(settings, output.Folder()).States();
    const auto pending = std::ranges::count(states, SlideStatus::kPending, &SlideState::status);
    if (pending > 0)
      return {
          Format("{} slides are left to other shards; the last one writes the tables.\n", pending),
          run.failed};
  }
  return {MergeCohort(settings, config, output).text, run.failed};
}

}  // namespace cdscore
