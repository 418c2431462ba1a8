#include "cdscore/analysis/slide_call.h"

#include <variant>

#include "cdscore/core/format.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/result/file_names.h"
#include "cdscore/result/found_files.h"
#include "cdscore/slide/many_slides.h"

namespace cdscore {
namespace {

Json RowOf(const SlideSummary& summary) {
  const Measure measure = summary.ScoredMeasure();
  if (const AreaFigures* area = std::get_if<AreaFigures>(&summary.figures)) {
    return {{"slide", summary.slide.name},
            {"method", area->method},
            {"tissue_mm2", summary.tissue.area_mm2},
            {measure.ratio, OrNull(measure.RatioOf(area->scores.regions.tissue))},
            {"of", area->denominator}};
  }
  Json row = {{"slide", summary.slide.name},
              {"stain", Name(summary.stain.value_or(Stain::kIhc))},
              {"tissue_mm2", summary.tissue.area_mm2}};
  row.update(measure.Columns(summary.OfCells().total));
  row.erase(measure.area);
  const CellFigures& cells = summary.OfCells();
  if (!cells.marker.immune) row["positive_percent"] = OrNull(cells.total.StainOfAll().Percent());
  if (cells.positive_area_mm2) row["positive_area_mm2"] = *cells.positive_area_mm2;
  return row;
}

}  // namespace

void SlideCall::DeclareFiles(Options& options) {
  options.Add("slides", slides, "Whole slides or saved regions").Positional();
  options.Add("regions", regions,
              "Outlines to score within: a file, or a folder of files named like the slides");
}

void SlideCall::Check(const std::string& command) const {
  if (slides.empty())
    throw UsageError(Format("{} needs a slide; try: cdscore {} slide.ndpi", command, command));
  if (!settings.scoring.positivity.thresholds.empty() && !regions)
    throw UsageError(
        "--positive-od applies when cells are scored; give --regions, or run score on the result");
  settings.scoring.positivity.Steps();
  if (settings.only_regions && !regions) throw UsageError("--only-regions needs --regions");
  if (slides.size() > 1 && regions && !IsFolderOfAnnotations(*regions))
    throw UsageError("with several slides, --regions must be a folder of files named like them");
  if (slides.size() > 1 && !settings.scoring.excluded_pieces.empty())
    throw UsageError(
        "--exclude-piece is for one slide; for many, use the exclude_pieces column of a cohort");
  RequireDevice(settings.models.device);
}

std::vector<SlideOutcome> SlideCall::Run(const SlideMethod& method, const Output& output) const {
  const FileOrFolder outlines(regions, AnnotationUse::kOutlines);
  const std::vector<size_t> namesakes = FirstNamesakes(slides);
  std::vector<SlideOutcome> outcomes(slides.size());
  ForEachSlide(slides, [&](size_t i, bool alone) {
    const fs::path& slide = slides[i];
    outcomes[i].error = FailureOf(slide, [&] {
      if (namesakes[i] != i) {
        throw Error(slide, Format("has the same name as {}; rename it, or give it another --out",
                                  slides[namesakes[i]].string()));
      }
      const SlideJob job{slide, outlines.For(BaseName(slide), slide), settings,
                         output.AtSlide(output.Folder() / FolderNameOf(slide)), alone};
      outcomes[i] = {RunSlideJob(method, job)};
    });
    if (!outcomes[i].error.empty()) LogError(outcomes[i].error);
  });
  return outcomes;
}

Outcome DescribeOutcomes(const std::vector<SlideOutcome>& outcomes, const fs::path& out) {
  std::vector<Json> rows;
  std::string held;
  for (const SlideOutcome& outcome : outcomes) {
    if (!outcome.error.empty()) continue;
    rows.push_back(RowOf(outcome.summary));
    for (const std::string& reason : outcome.summary.held)
      held += Format("Held: {}: {}\n", outcome.summary.slide.name, reason);
  }
  if (rows.empty()) return {"", true};
  std::string text = ToText(TableOf(rows)) + held;
  const bool single = outcomes.size() == 1;
  if (single && !outcomes[0].regions.rows.empty()) text += "\n" + ToText(outcomes[0].regions);
  const fs::path report = out / (single ? outcomes[0].summary.slide.name : "*") / kReportFile;
  return {Format("{}\nReport: {}\n", text, report.string()), rows.size() < outcomes.size()};
}

}  // namespace cdscore
