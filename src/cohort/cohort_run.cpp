#include "cdscore/cohort/cohort_run.h"

#include <tbb/task_arena.h>

#include <set>

#include "cdscore/analysis/methods.h"
#include "cdscore/cohort/cohort_check.h"
#include "cdscore/core/format.h"
#include "cdscore/core/shard.h"
#include "cdscore/io/log.h"

namespace cdscore {
namespace {

std::vector<size_t> RowsOf(const Cohort& cohort, const RunScope& scope, Shard shard) {
  std::set<std::string> submitted;
  for (size_t i = 0; i < scope.submitted.size(); ++i) {
    if (shard.Holds(i)) submitted.insert(scope.submitted[i]);
  }
  std::vector<size_t> rows;
  for (size_t i = 0; i < cohort.manifest.rows.size(); ++i) {
    const bool is_ours =
        scope.submitted.empty() ? shard.Holds(i) : submitted.contains(cohort.manifest.rows[i].name);
    if (is_ours) rows.push_back(i);
  }
  if (rows.size() < submitted.size())
    LogWarning(Format("{} submitted slides are no longer in the manifest",
                      submitted.size() - rows.size()));
  return rows;
}

}  // namespace

void RunScope::Declare(Options& options) {
  options.Add("shard", shard, "Do only this share of the slides, as I/N").Unrecorded();
  options.Add("dry_run", dry_run, "Check everything, estimate time and memory, and stop")
      .Unrecorded();
  options
      .Add("stores_settings", stores_settings,
           "Whether a submitted task is to store the cohort's settings")
      .ConfigOnly()
      .Unrecorded();
  options.Add("submitted", submitted, "The slides that cohort submit found unfinished")
      .ConfigOnly()
      .Unrecorded();
}

Cohort OpenToRun(const CohortSettings& settings, const Output& output) {
  const MethodIdentity identity = MakeMethod(settings.analysis)->Identity();
  if (!output.force) RequireSameMethod(output.Folder(), identity);
  return Cohort::Open(settings, output.Folder(), identity);
}

Outcome RunCohort(const CohortSettings& settings, const RunScope& scope, const Output& output) {
  const Shard shard = Shard::Parse(scope.shard.value_or("1/1"));
  RequireDevice(settings.analysis.models.device);
  const Cohort cohort = OpenToRun(settings, output);
  const std::vector<size_t> rows = RowsOf(cohort, scope, shard);
  RowWorker worker(cohort, output);
  const CohortCheck check = CheckCohort(cohort, rows, worker, /*thorough=*/scope.dry_run);
  if (scope.dry_run)
    return {check.Estimate(cohort, tbb::this_task_arena::max_concurrency()), !check.faulty.empty()};

  // A task that starts late must not undo the settings of a newer submission.
  if (scope.submitted.empty() || scope.stores_settings)
    settings.Store(output.Folder(), cohort.folder.Identity());
  check.RecordFaults(cohort);
  LogInfo(Format("{} of {} slides to do", check.ready.size(), rows.size()));
  const size_t failures = check.faulty.size() + worker.Process(check.ready);
  if (scope.shard)
    return {Format("{} slides in this shard, {} failed\n", rows.size(), failures), failures > 0};
  return {DescribeStates(cohort, cohort.States()) + "Make the tables with: cdscore cohort merge\n",
          failures > 0};
}

}  // namespace cdscore
