#include "cdscore/workflow/cohort_runner.h"

#include <utility>

#include "cdscore/batch/isolation.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/many_slides.h"

namespace cdscore {
namespace {

void Fail(const Cohort& cohort, const CohortRow& row, const std::string& error) {
  LogError(error);
  // The disk may be the cause, and then the slide just stays pending.
  FailureOf(row.slide, [&] { cohort.RecordFailure(row, error); });
}

// Slides that another run is working on come last, and are waited for.
void Work(const Cohort& cohort, const SlideMethod& method, const std::vector<size_t>& rows,
          std::vector<size_t> items, const Attempt& attempt, const Output& output) {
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
            FailureOf(row.slide, [&] { cohort.Process(row, method, output, alone); });
        if (!error.empty()) Fail(cohort, row, error);
        if (error.empty() && alone) LogInfo(row.slide_text + ": done");
        return ItemReport{error};
      });
    });
    std::erase(items, kHandled);
  }
}

}  // namespace

std::vector<size_t> RowsOf(const Cohort& cohort, Shard shard) {
  std::vector<size_t> rows;
  for (size_t i = 0; i < cohort.Rows().size(); ++i) {
    if (shard.Holds(i)) rows.push_back(i);
  }
  return rows;
}

size_t RunRows(const Cohort& cohort, const SlideMethod& method, const std::vector<size_t>& rows,
               const Output& output) {
  const std::vector<ItemReport> reports =
      RunIsolated(rows.size(), [&](const std::vector<size_t>& items, const Attempt& attempt) {
        Work(cohort, method, rows, items, attempt, output);
      });
  size_t failures = 0;
  for (size_t item = 0; item < reports.size(); ++item) {
    failures += reports[item].error.empty() ? 0 : 1;
    const CohortRow& row = cohort.Rows()[rows[item]];
    if (reports[item].crashed) Fail(cohort, row, row.slide.string() + ": " + reports[item].error);
  }
  return failures;
}

}  // namespace cdscore
