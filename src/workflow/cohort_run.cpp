#include <tbb/task_arena.h>

#include <set>

#include "cdscore/io/log.h"
#include "cdscore/workflow/cohort_check.h"
#include "cdscore/workflow/cohort_runner.h"
#include "cdscore/workflow/commands.h"

namespace cdscore {
namespace {

class CohortRunCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.DeclareFor(CohortSettings::Step::kRun, options);
    options.Add("shard", shard_, "Do only this share of the slides, as I/N").Unrecorded();
    options.Add("dry_run", dry_run_, "Check everything, estimate time and memory, and stop")
        .Unrecorded();
    options.Add("submitted", submitted_, "The slides that cohort submit found unfinished")
        .ConfigOnly()
        .Unrecorded();
  }

  // A submitted task has all of its settings, and the folder may have those of a later submission.
  void RecallSettings(const Output& output) override {
    if (submitted_.empty()) settings_.Recall(output.Folder());
  }

  Outcome Run(const Output& output) override {
    const Shard shard = Shard::Parse(shard_.value_or("1/1"));
    const std::unique_ptr<SlideMethod> method = settings_.MakeMethod();
    if (!output.force) RequireSameMethod(output.Folder(), method->Identity());
    const Cohort cohort(settings_.manifest, output.Folder(), settings_.detect, method->Identity());
    const std::vector<size_t> rows =
        submitted_.empty() ? RowsOf(cohort, shard) : SubmittedRows(cohort, shard);
    const CohortCheck check = CheckCohort(cohort, rows, *method, /*thorough=*/dry_run_);
    if (dry_run_)
      return {DescribeEstimate(check, tbb::this_task_arena::max_concurrency()),
              !check.faulty.empty()};

    // A task that starts late must not undo the settings of a newer submission.
    if (submitted_.empty()) settings_.Store(output.Folder(), method->Identity());
    cohort.CreateFolder();
    RecordFaults(cohort, check);
    LogInfo(Format("{} of {} slides to do", check.ready.size(), rows.size()));
    const size_t failures = check.faulty.size() + RunRows(cohort, *method, check.ready, output);
    if (shard_)
      return {Format("{} slides in this shard, {} failed\n", rows.size(), failures), failures > 0};
    return {
        DescribeStates(cohort, cohort.States()) + "Make the tables with: cdscore cohort merge\n",
        failures > 0};
  }

 private:
  std::vector<size_t> SubmittedRows(const Cohort& cohort, Shard shard) const {
    std::set<std::string> names;
    for (size_t i = 0; i < submitted_.size(); ++i) {
      if (shard.Holds(i)) names.insert(submitted_[i]);
    }
    std::vector<size_t> rows;
    for (size_t i = 0; i < cohort.Rows().size(); ++i) {
      if (names.contains(cohort.Rows()[i].name)) rows.push_back(i);
    }
    return rows;
  }

  CohortSettings settings_;
  std::optional<std::string> shard_;
  bool dry_run_ = false;
  std::vector<std::string> submitted_;
};

}  // namespace

std::unique_ptr<Command> MakeCohortRunCommand() { return std::make_unique<CohortRunCommand>(); }

}  // namespace cdscore
