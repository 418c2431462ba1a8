#include "cdscore/cohort/cohort_submit.h"

#include <numeric>

#include "cdscore/cohort/cohort_check.h"
#include "cdscore/cohort/cohort_run.h"
#include "cdscore/core/format.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

// Each submission keeps its own scripts and logs.
fs::path NewSubmissionFolder(const fs::path& out) {
  fs::create_directories(out / "slurm");
  for (int number = 1;; ++number) {
    const fs::path folder = out / "slurm" / std::to_string(number);
    if (fs::create_directory(folder)) return folder;
  }
}

}  // namespace

Outcome SubmitCohort(const CohortSettings& settings, Json config, bool dry_run,
                     const Output& output) {
  const fs::path out = output.Folder();
  const Cohort cohort = OpenToRun(settings, output);
  std::vector<size_t> rows(cohort.manifest.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  RowWorker worker(cohort, output);
  const CohortCheck check = CheckCohort(cohort, rows, worker, /*thorough=*/dry_run);
  const bool failed = !check.faulty.empty();
  const int largest_array =
      dry_run || check.ready.empty() ? settings.slurm.max_tasks : LargestArray();
  if (!dry_run) {
    settings.Store(out, cohort.folder.Identity());
    check.RecordFaults(cohort);
  }
  if (check.ready.empty())
    return {"Nothing to submit. Make the tables with: cdscore cohort merge\n", failed};

  const fs::path folder = NewSubmissionFolder(out);
  config.update({{"out", out}, {"force", output.force}});
  for (const RowToDo& row : check.ready)
    config["submitted"].push_back(cohort.manifest.rows[row.index].name);
  WriteFile(folder / "tasks.json", Dump({{"format_version", kFormatVersion}, {"config", config}}));
  WriteFile(folder / "merge.json",
            Dump({{"format_version", kFormatVersion}, {"config", RecordOf(settings.merge)}}));
  const std::string self = fs::read_symlink("/proc/self/exe");
  const SlurmPlan plan{.folder = folder,
                       .items = static_cast<int>(check.ready.size()),
                       .task = {self, "cohort", "run", "--config", folder / "tasks.json"},
                       .follow_up = {self, "cohort", "merge", settings.manifest, "--out", out,
                                     "--config", folder / "merge.json"}};
  const int tasks = WriteScripts(plan, settings.slurm, largest_array);
  const std::string where = Format("Scripts and logs: {}\n", folder.string());
  if (dry_run) return {check.Estimate(cohort, settings.slurm.cpus) + where, failed};
  const auto [array, merge] = SubmitScripts(folder);
  return {Format("Submitted {} slides as array {} of {} tasks, and the merge as job {}.\n{}",
                 check.ready.size(), array, tasks, merge, where),
          failed};
}

}  // namespace cdscore
