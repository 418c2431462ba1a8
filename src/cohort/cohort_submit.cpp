#include "cdscore/cohort/cohort_submit.h"

#include <numeric>

#include "cdscore/analysis/methods.h"
#include "cdscore/cohort/cohort_check.h"
#include "cdscore/cohort/cohort_run.h"
#include "cdscore/core/format.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"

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

// A slide's bytes stand in for its tissue, which would take reading it to know.
double ExpectedMinutes(const Cohort& cohort, const RowToDo& row, int cpus) {
  constexpr double kBytesPerMm2 = 1e6;
  constexpr double kUsualMm2 = 500;
  constexpr double kSlowerInFloat32 = 20;
  const fs::path& slide = cohort.manifest.rows[row.index].slide;
  const bool tells_size = fs::is_regular_file(slide) && !IsNamedLikeSlideIndex(slide);
  const double mm2 =
      tells_size ? static_cast<double>(fs::file_size(slide)) / kBytesPerMm2 : kUsualMm2;
  const AnalysisSettings& settings = cohort.folder.GetSettings();
  const MethodCost cost = MethodOf(settings).cost;
  const bool is_slow =
      settings.models.device == "cpu" && cohort.folder.Identity().Precision() == "float32";
  const double searching =
      row.is_analysed ? 0 : cost.per_mm2 * mm2 * (is_slow ? kSlowerInFloat32 : 1);
  return (cost.per_slide + searching / cpus) / 60;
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
  // A login node has no GPU, so only the build can be checked.
  const bool needs_gpu = settings.analysis.models.device == "cuda";
  const bool lacks_cuda = needs_gpu && !IsBuiltWithCuda();
  const char* no_cuda =
      "--device cuda: this build has no CUDA; build with environment-cuda.yml, or use --device cpu";
  if (lacks_cuda && !dry_run) throw Error(no_cuda);
  if (lacks_cuda) LogError(no_cuda);
  const bool failed = !check.faulty.empty() || lacks_cuda;
  const int largest_array =
      check.ready.empty() || (dry_run && !HasSlurm()) ? settings.slurm.max_tasks : LargestArray();
  if (!dry_run) {
    settings.Store(out, cohort.folder.Identity());
    check.RecordFaults(cohort);
  }
  if (check.ready.empty())
    return {"Nothing to submit. Make the tables with: cdscore cohort merge\n", failed};

  const fs::path folder = NewSubmissionFolder(out);
  config.update({{"out", out}, {"force", output.force}, {"stores_settings", dry_run}});
  for (const RowToDo& row : check.ready)
    config["submitted"].push_back(cohort.manifest.rows[row.index].name);
  WriteFile(folder / "tasks.json", Dump({{"format_version", kFormatVersion}, {"config", config}}));
  WriteFile(folder / "merge.json",
            Dump({{"format_version", kFormatVersion}, {"config", RecordOf(settings.merge)}}));
  const std::string self = fs::read_symlink("/proc/self/exe");
  std::vector<double> minutes;
  for (const RowToDo& row : check.ready)
    minutes.push_back(ExpectedMinutes(cohort, row, settings.slurm.cpus));
  const SlurmPlan plan{.folder = folder,
                       .minutes = minutes,
                       .needs_gpu = needs_gpu,
                       .task = {self, "cohort", "run", "--config", folder / "tasks.json"},
                       .follow_up = {self, "cohort", "merge", settings.manifest, "--out", out,
                                     "--config", folder / "merge.json"}};
  const int tasks = WriteScripts(plan, settings.slurm, largest_array);
  const std::string where = Format("Scripts and logs: {}\n", folder.string());
  if (dry_run)
    return {
        Format("{}{}Submit the {} tasks there with: sbatch array.sbatch && sbatch merge.sbatch\n",
               check.Estimate(cohort, settings.slurm.cpus), where, tasks),
        failed};
  const auto [array, merge] = SubmitScripts(folder);
  return {Format("Submitted {} slides as array {} of {} tasks, and the merge as job {}.\n{}",
                 check.ready.size(), array, tasks, merge, where),
          failed};
}

}  // namespace cdscore
