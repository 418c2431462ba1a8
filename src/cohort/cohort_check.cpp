#include "cdscore/cohort/cohort_check.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "cdscore/analysis/methods.h"
#include "cdscore/core/format.h"
#include "cdscore/core/interrupt.h"
#include "cdscore/io/log.h"

namespace cdscore {
namespace {

void WarnOfCopies(const Cohort& cohort, const std::vector<size_t>& rows) {
  constexpr size_t kMaxNamed = 10;
  std::map<std::string, size_t> first_with;
  std::vector<std::string> copies;
  for (const size_t i : rows) {
    const CohortRow& row = cohort.manifest.rows[i];
    const std::string fingerprint =
        row.exclude.empty() && row.scene.value_or(1) == 1 ? cohort.folder.FingerprintOf(row) : "";
    const size_t first = first_with.emplace(fingerprint, i).first->second;
    if (first != i && !fingerprint.empty() && copies.size() < kMaxNamed)
      copies.push_back(row.slide_text + " = " + cohort.manifest.rows[first].slide_text);
  }
  if (!copies.empty())
    LogWarning(Format("slides with duplicate content: {}{}", Join(copies),
                      copies.size() == kMaxNamed ? ", ..." : ""));
}

std::vector<RowToDo> Unfinished(const Cohort& cohort, const std::vector<size_t>& rows) {
  constexpr size_t kFinished = SIZE_MAX;
  std::vector<RowToDo> unfinished(rows.size(), {kFinished});
  tbb::parallel_for(size_t{0}, rows.size(), [&](size_t i) {
    ThrowIfInterrupted();
    const CohortRow& row = cohort.manifest.rows[rows[i]];
    if (row.slide.empty()) return;
    const SlideState state = cohort.folder.StateOf(row);
    if (state.IsUnfinished()) unfinished[i] = {rows[i], state.is_analysed};
  });
  std::erase_if(unfinished, [](const RowToDo& row) { return row.index == kFinished; });
  return unfinished;
}

}  // namespace

CohortCheck CheckCohort(const Cohort& cohort, const std::vector<size_t>& rows, RowWorker& worker,
                        bool thorough) {
  const std::vector<RowToDo> unfinished = Unfinished(cohort, rows);
  WarnOfCopies(cohort, rows);
  const std::vector<ItemReport> reports = worker.Check(unfinished, thorough);
  CohortCheck check;
  for (size_t i = 0; i < reports.size(); ++i) {
    const ItemReport& report = reports[i];
    if (!report.error.empty()) {
      LogError(report.error);
      check.faulty.emplace_back(unfinished[i].index, report.error);
      continue;
    }
    check.ready.push_back(unfinished[i]);
    check.tissue_mm2 += report.amount;
    check.largest_mm2 = std::max(check.largest_mm2, report.amount);
  }
  cohort.RequireSoundManifest();
  return check;
}

void CohortCheck::RecordFaults(const Cohort& cohort) const {
  cohort.folder.Create();
  for (const auto& [row, error] : faulty)
    cohort.folder.RecordFailure(cohort.manifest.rows[row], error);
}

std::string CohortCheck::Estimate(const Cohort& cohort, int threads) const {
  const MethodCost cost = MethodOf(cohort.folder.GetSettings()).cost;
  const double core_seconds =
      cost.per_mm2 * tissue_mm2 + cost.per_slide * static_cast<double>(ready.size());
  const double megabytes = 250 + 60.0 * threads + 1.5 * largest_mm2;
  return Format(
      "{}{} slides to do, with {} mm2 of tissue to search; {} with problems.\nEstimated time: {} "
      "min "
      "on {} threads. Estimated memory: {} MB.\n",
      cohort.manifest.Describe(), ready.size(), Readable(tissue_mm2, 1), faulty.size(),
      Readable(core_seconds / threads / 60, 1), threads, Readable(megabytes, 0));
}

}  // namespace cdscore
