#include "cdscore/cohort/row_worker.h"

#include <memory>
#include <numeric>
#include <set>

#include "cdscore/analysis/methods.h"
#include "cdscore/core/format.h"
#include "cdscore/io/log.h"
#include "cdscore/slide/many_slides.h"
#include "cdscore/spatial/outline_checks.h"

namespace cdscore {
namespace {

// All of a row that the work depends on. The worker never reads the manifest, which may have
// changed.
Json Packed(const CohortRow& row, bool is_analysed) {
  return {{"slide_text", row.slide_text},
          {"slide", row.slide},
          {"name", row.name},
          {"marker", row.marker},
          {"regions", OrNull(row.regions)},
          {"mpp", Field<std::optional<Mpp>>::Write(row.mpp)},
          {"scene", OrNull(row.scene)},
          {"excluded_pieces", row.excluded_pieces},
          {"accept", row.accept},
          {"is_analysed", is_analysed}};
}

CohortRow Unpacked(const Json& item) {
  CohortRow row{.slide_text = item.at("slide_text"),
                .slide = item.at("slide").get<std::string>(),
                .name = item.at("name"),
                .marker = item.at("marker"),
                .excluded_pieces = item.at("excluded_pieces"),
                .accept = item.at("accept")};
  if (const Json& regions = item.at("regions"); !regions.is_null())
    row.regions = regions.get<std::string>();
  if (const Json& mpp = item.at("mpp"); !mpp.is_null()) row.mpp = Mpp{mpp};
  if (const Json& scene = item.at("scene"); !scene.is_null()) row.scene = scene.get<int>();
  return row;
}

ItemReport CheckRow(const CohortFolder& folder, const CohortRow& row, bool is_analysed,
                    const SlideMethod& method, bool thorough) {
  SlideJob job = folder.JobOf(row);
  job.regions = row.regions;
  // This frame lets outlines be checked without their slide.
  SlideFrame frame{.glass = SlideFrame::Glass{{}, {1, 1}}};
  std::optional<TissueDetection> detected;
  std::vector<std::string> errors;
  errors.push_back(FailureOf(row.slide, [&] {
    if (is_analysed) {
      frame = ReadSummary(folder.FolderOf(row)).slide.frame;
      return;
    }
    const Slide slide(row.slide, job.settings.scene);
    frame = job.FrameOf(slide);
    if (thorough) detected = method.Preview(slide, job.settings);
  }));
  errors.push_back(FailureOf(row.regions.value_or(row.slide), [&] {
    if (job.settings.only_regions && !row.regions)
      throw Error("has no regions, which --only-regions needs");
    const OutlineFile file = job.ReadOutlines(frame);
    if (!detected || file.path.empty()) return;
    if (const auto doubt = CheckOutlinesOnTissue(file.outlines, detected->tissue,
                                                 job.settings.scoring.min_on_tissue, file.path))
      LogWarning(Format("{} will be held: {}", row.slide_text, *doubt));
  }));
  std::erase(errors, "");
  return {Join(errors, " | "), detected ? detected->mpp.ToMm2(detected->tissue.Area()) : 0};
}

void Fail(const CohortFolder& folder, const CohortRow& row, const std::string& error) {
  LogError(error);
  // The disk may be the cause, and then the slide just stays pending.
  FailureOf(row.slide, [&] { folder.RecordFailure(row, error); });
}

// Slides that another run is working on come last, and are waited for.
void ProcessRows(const CohortFolder& folder, const SlideMethod& method,
                 const std::vector<CohortRow>& rows, const Output& output, const Attempt& attempt) {
  constexpr size_t kHandled = SIZE_MAX;
  std::vector<size_t> items(rows.size());
  std::iota(items.begin(), items.end(), 0);
  for (const bool wait : {false, true}) {
    std::vector<fs::path> slides;
    for (const size_t item : items) slides.push_back(rows[item].slide);
    ForEachSlide(slides, [&](size_t i, bool alone) {
      const CohortRow& row = rows[items[i]];
      const FileLock lock(folder.LockOf(row), wait);
      if (!lock.Held()) return;
      attempt(items[i], [&] {
        const std::string error =
            FailureOf(row.slide, [&] { folder.Process(row, method, output, alone); });
        if (!error.empty()) Fail(folder, row, error);
        if (error.empty() && alone) LogInfo(row.slide_text + ": done");
        return ItemReport{error};
      });
      items[i] = kHandled;
    });
    std::erase(items, kHandled);
  }
}

}  // namespace

std::vector<ItemReport> RowWorker::Run(Step step, const std::vector<RowToDo>& rows) {
  const Json task = {{"step", step},
                     {"out", cohort_.folder.Path()},
                     {"settings", RecordOf(cohort_.folder.GetSettings())},
                     {"force", output_.force},
                     {"inputs", output_.inputs ? *output_.inputs : std::set<fs::path>()}};
  std::vector<Json> items;
  for (const RowToDo& row : rows)
    items.push_back(Packed(cohort_.manifest.rows[row.index], row.is_analysed));
  std::vector<ItemReport> reports = process_.Run(task, items);
  for (size_t i = 0; i < rows.size(); ++i) {
    const fs::path& slide = cohort_.manifest.rows[rows[i].index].slide;
    if (reports[i].crashed) reports[i].error = Format("{}: {}", slide.string(), reports[i].error);
  }
  return reports;
}

std::vector<ItemReport> RowWorker::Check(const std::vector<RowToDo>& rows, bool thorough) {
  return Run(thorough ? Step::kCheckThoroughly : Step::kCheck, rows);
}

size_t RowWorker::Process(const std::vector<RowToDo>& rows) {
  const std::vector<ItemReport> reports = Run(Step::kProcess, rows);
  size_t failures = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    failures += reports[i].error.empty() ? 0 : 1;
    if (reports[i].crashed)
      Fail(cohort_.folder, cohort_.manifest.rows[rows[i].index], reports[i].error);
  }
  return failures;
}

void ServeRows() {
  std::unique_ptr<SlideMethod> method;  // the same for every task of one parent
  ServeParent([&](const Json& task, const Json& items, const Attempt& attempt) {
    const fs::path out = task.at("out").get<std::string>();
    AnalysisSettings settings;
    Options(settings).Apply(task.at("settings"), out);
    if (!method) method = MakeMethod(settings);
    const CohortFolder folder(out, settings, method->Identity());
    std::vector<CohortRow> rows;
    std::vector<fs::path> slides;
    for (const Json& item : items) {
      rows.push_back(Unpacked(item));
      slides.push_back(rows.back().slide);
    }

    const auto step = task.at("step").get<RowWorker::Step>();
    if (step == RowWorker::Step::kProcess) {
      const auto inputs =
          std::make_shared<std::set<fs::path>>(task.at("inputs").get<std::set<fs::path>>());
      ProcessRows(folder, *method, rows, {out, task.at("force"), inputs}, attempt);
      return;
    }
    const bool thorough = step == RowWorker::Step::kCheckThoroughly;
    ForEachSlide(slides, [&](size_t i, bool /*alone*/) {
      attempt(i, [&] {
        return CheckRow(folder, rows[i], items[i].at("is_analysed"), *method, thorough);
      });
    });
  });
}

}  // namespace cdscore
