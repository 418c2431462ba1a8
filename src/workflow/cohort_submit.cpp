#include <numeric>

#include "cdscore/io/files.h"
#include "cdscore/workflow/cohort_check.h"
#include "cdscore/workflow/commands.h"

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

class CohortSubmitCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.DeclareFor(CohortSettings::Step::kSubmit, options);
    options.Add("dry_run", dry_run_, "Check everything and write the scripts, but submit nothing")
        .Unrecorded();
  }

  void RecallSettings(const Output& output) override { settings_.Recall(output.Folder()); }

  Outcome Run(const Output& output) override {
    const std::unique_ptr<SlideMethod> method = settings_.MakeMethod();
    const fs::path out = output.Folder();
    if (!output.force) RequireSameMethod(out, method->Identity());
    const Cohort cohort(settings_.manifest, out, settings_.detect, method->Identity());
    std::vector<size_t> rows(cohort.Rows().size());
    std::iota(rows.begin(), rows.end(), 0);
    const CohortCheck check = CheckCohort(cohort, rows, *method, /*thorough=*/dry_run_);
    const bool failed = !check.faulty.empty();
    const int largest_array =
        dry_run_ || check.ready.empty() ? settings_.slurm.max_tasks : LargestArray();
    if (!dry_run_) {
      settings_.Store(out, method->Identity());
      cohort.CreateFolder();
      RecordFaults(cohort, check);
    }
    if (check.ready.empty())
      return {"Nothing to submit. Make the tables with: cdscore cohort merge\n", failed};

    const fs::path folder = NewSubmissionFolder(out);
    Json config = Options(*this).Record();
    config.update({{"out", out}, {"force", output.force}});
    for (const size_t row : check.ready) config["submitted"].push_back(cohort.Rows()[row].name);
    WriteFile(folder / "tasks.json",
              Dump({{"format_version", kFormatVersion}, {"config", config}}));
    WriteFile(folder / "merge.json",
              Dump({{"format_version", kFormatVersion}, {"config", RecordOf(settings_.merge)}}));
    const std::string self = fs::read_symlink("/proc/self/exe");
    const int tasks = WriteScripts({folder,
                                    static_cast<int>(check.ready.size()),
                                    {self, "cohort", "run", "--config", folder / "tasks.json"},
                                    {self, "cohort", "merge", settings_.manifest, "--out", out,
                                     "--config", folder / "merge.json"}},
                                   settings_.slurm, largest_array);
    const std::string where = Format("Scripts and logs: {}\n", folder.string());
    if (dry_run_) return {DescribeEstimate(check, settings_.slurm.cpus) + where, failed};
    const auto [array, merge] = SubmitScripts(folder);
    return {Format("Submitted {} slides as array {} of {} tasks, and the merge as job {}.\n{}",
                   check.ready.size(), array, tasks, merge, where),
            failed};
  }

 private:
  CohortSettings settings_;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCohortSubmitCommand() {
  return std::make_unique<CohortSubmitCommand>();
}

}  // namespace cdscore
