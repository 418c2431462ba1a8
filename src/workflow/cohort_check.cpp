#include "cdscore/workflow/cohort_check.h"

#include "cdscore/batch/isolation.h"
#include "cdscore/core/interrupt.h"
#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/spatial/outline_checks.h"
#include "cdscore/workflow/many_slides.h"

#include <algorithm>

namespace cdscore {
namespace {

// The amount is the tissue still to search, in mm2.
ItemReport CheckRow(const Cohort& cohort, const CohortRow& row, bool has_cells,
                    const SlideMethod& method, bool thorough) {
  const SlideJob job = cohort.JobOf(row);
  SlideFrame frame{
      .glass = SlideFrame::Glass{{}, {1, 1}}};  // lets outlines be checked without their slide
  std::optional<TissueDetection> survey;
  std::vector<std::string> errors = {FailureOf(row.slide, [&] {
    if (has_cells) {
      frame = Detection::LoadSummary(cohort.FolderOf(row)).frame;
      return;
    }
    const Slide slide(row.slide);
    frame = slide.Frame(slide.Resolution(job.settings.mpp));
    if (thorough)
      method.RequireStain(job, survey.emplace(TissueDetection::Of(slide, job.settings.mpp)));
  })};
  errors.push_back(FailureOf(row.regions.value_or(row.slide), [&] {
    if (job.settings.only_regions && !row.regions)
      throw Error("has no regions, which --only-regions needs");
    const OutlineFile file = OutlineFile::Read(row.regions, frame, job.settings.scoring);
    if (survey && row.regions)
      RequireOutlinesOnTissue(file.outlines, survey->tissue, job.settings.scoring.min_on_tissue,
                              file.path);
  }));
  std::erase(errors, "");
  return {Join(errors, " | "), survey ? survey->mpp.ToMm2(survey->tissue.Area()) : 0};
}

void WarnOfCopies(const Cohort& cohort, const std::vector<size_t>& rows) {
  constexpr size_t kMaxNamed = 10;
  std::map<std::string, size_t> first_with;
  std::vector<std::string> copies;
  for (const size_t i : rows) {
    const CohortRow& row = cohort.Rows()[i];
    const std::string fingerprint = row.exclude.empty() ? cohort.FingerprintOf(row) : "";
    const size_t first = first_with.emplace(fingerprint, i).first->second;
    if (first != i && !fingerprint.empty() && copies.size() < kMaxNamed)
      copies.push_back(row.slide_text + " = " + cohort.Rows()[first].slide_text);
  }
  if (!copies.empty())
    LogWarning(Format("slides with duplicate content: {}{}", Join(copies),
                      copies.size() == kMaxNamed ? ", ..." : ""));
}

}  // namespace

CohortCheck CheckCohort(const Cohort& cohort, const std::vector<size_t>& rows,
                        const SlideMethod& method, bool thorough) {
  std::vector<std::pair<size_t, bool>> unfinished;  // the row, and whether it has its cells
  for (const size_t i : rows) {
    ThrowIfInterrupted();
    if (cohort.Rows()[i].slide.empty()) continue;
    const SlideState state = cohort.StateOf(cohort.Rows()[i]);
    if (state.IsUnfinished()) unfinished.emplace_back(i, state.has_cells);
  }
  WarnOfCopies(cohort, rows);
  const auto row_of = [&](size_t item) -> const CohortRow& {
    return cohort.Rows()[unfinished[item].first];
  };
  const std::vector<ItemReport> reports =
      RunIsolated(unfinished.size(), [&](const std::vector<size_t>& items, const Attempt& attempt) {
        std::vector<fs::path> slides(items.size());
        std::ranges::transform(items, slides.begin(),
                               [&](size_t item) { return row_of(item).slide; });
        ForEachSlide(slides, [&](size_t i, bool /*alone*/) {
          attempt(items[i], [&] {
            return CheckRow(cohort, row_of(items[i]), unfinished[items[i]].second, method,
                            thorough);
          });
        });
      });
  CohortCheck check;
  for (size_t item = 0; item < reports.size(); ++item) {
    const ItemReport& report = reports[item];
    if (!report.error.empty()) {
      LogError(check.faulty
                   .emplace_back(unfinished[item].first,
                                 report.crashed ? row_of(item).slide.string() + ": " + report.error
                                                : report.error)
                   .second);
      continue;
    }
    check.ready.push_back(unfinished[item].first);
    check.tissue_mm2 += report.amount;
    check.largest_mm2 = std::max(check.largest_mm2, report.amount);
  }
  cohort.RequireSoundManifest();
  return check;
}

void RecordFaults(const Cohort& cohort, const CohortCheck& check) {
  for (const auto& [row, error] : check.faulty) cohort.RecordFailure(cohort.Rows()[row], error);
}

std::string DescribeEstimate(const CohortCheck& check, int threads) {
  // From docs/performance.md, rounded up for a slower CPU.
  const double core_seconds =
      0.25 * check.tissue_mm2 + 0.3 * static_cast<double>(check.ready.size());
  const double megabytes = 250 + 60.0 * threads + 1.5 * check.largest_mm2;
  return Format(
      "{} slides to do, with {} mm2 of tissue to search; {} with problems.\nEstimated time: {} min "
      "on {} threads. Estimated memory: {} MB.\n",
      check.ready.size(), Readable(check.tissue_mm2, 1), check.faulty.size(),
      Readable(core_seconds / threads / 60, 1), threads, Readable(megabytes, 0));
}

}  // namespace cdscore
