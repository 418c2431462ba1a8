#include <tbb/task_arena.h>

#include <set>
#include <utility>

#include "cdscore/batch/isolation.h"
#include "cdscore/batch/shard.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/cohort_check.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/many_slides.h"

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

  Outcome Run(const Output& output) override {
    const Shard shard = Shard::Parse(shard_.value_or("1/1"));
    const CellFinder finder(settings_.detect.finder);
    const Cohort cohort(settings_.manifest, output.Folder(), settings_.detect, finder.Identity());
    const std::vector<size_t> rows = RowsOf(cohort, shard);
    const CohortCheck check = CheckCohort(cohort, rows, finder, /*thorough=*/dry_run_);
    if (dry_run_)
      return {DescribeEstimate(check, tbb::this_task_arena::max_concurrency()),
              !check.faulty.empty()};

    // A task that starts late must not undo the settings of a newer submission.
    if (submitted_.empty()) cohort.StoreSettings();
    RecordFaults(cohort, check);
    LogInfo(std::to_string(check.ready.size()) + " of " + std::to_string(rows.size()) +
            " slides to do");
    const std::vector<ItemReport> reports = RunIsolated(
        check.ready.size(), [&](const std::vector<size_t>& items, const Attempt& attempt) {
          Work(cohort, finder, check.ready, items, attempt, output.force);
        });
    size_t failures = check.faulty.size();
    for (size_t item = 0; item < reports.size(); ++item) {
      failures += reports[item].error.empty() ? 0 : 1;
      const CohortRow& row = cohort.Rows()[check.ready[item]];
      if (reports[item].crashed) Fail(cohort, row, row.slide.string() + ": " + reports[item].error);
    }
    if (shard_)
      return {std::to_string(rows.size()) + " slides in this shard, " + std::to_string(failures) +
                  " failed\n",
              failures > 0};
    return {
        DescribeStates(cohort, cohort.States()) + "Make the tables with: cdscore cohort merge\n",
        failures > 0};
  }

 private:
  std::vector<size_t> RowsOf(const Cohort& cohort, Shard shard) const {
    std::set<std::string> names;
    for (size_t i = 0; i < submitted_.size(); ++i) {
      if (shard.Holds(i)) names.insert(submitted_[i]);
    }
    std::vector<size_t> rows;
    for (size_t i = 0; i < cohort.Rows().size(); ++i) {
      if (submitted_.empty() ? shard.Holds(i) : names.contains(cohort.Rows()[i].name))
        rows.push_back(i);
    }
    return rows;
  }

  static void Fail(const Cohort& cohort, const CohortRow& row, const std::string& error) {
    LogError(error);
    // The disk may be the cause, and then the slide just stays pending.
    FailureOf(row.slide, [&] { cohort.RecordFailure(row, error); });
  }

  // Slides that another run is working on come last, and are waited for.
  static void Work(const Cohort& cohort, const CellFinder& finder, const std::vector<size_t>& rows,
                   std::vector<size_t> items, const Attempt& attempt, bool force) {
    for (const bool wait : {false, true}) {
      std::vector<fs::path> slides(items.size());
      std::ranges::transform(items, slides.begin(),
                             [&](size_t item) { return cohort.Rows()[rows[item]].slide; });
      constexpr size_t kHandled = SIZE_MAX;
      ForEachSlide(slides, [&](size_t i, bool alone) {
        const CohortRow& row = cohort.Rows()[rows[items[i]]];
        const FileLock lock(cohort.LockOf(row), wait);
        if (!lock.Held() && !wait) return;
        attempt(std::exchange(items[i], kHandled), [&] {
          const std::string error =
              FailureOf(row.slide, [&] { cohort.Process(row, finder, force, alone); });
          if (!error.empty()) Fail(cohort, row, error);
          if (error.empty() && alone) LogInfo(row.slide_text + ": done");
          return ItemReport{error};
        });
      });
      std::erase(items, kHandled);
    }
  }

  CohortSettings settings_;
  std::optional<std::string> shard_;
  bool dry_run_ = false;
  std::vector<std::string> submitted_;
};

}  // namespace

std::unique_ptr<Command> MakeCohortRunCommand() { return std::make_unique<CohortRunCommand>(); }

}  // namespace cdscore
