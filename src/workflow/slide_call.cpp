#include "cdscore/workflow/slide_call.h"

#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/many_slides.h"
#include "cdscore/workflow/pairing.h"

namespace cdscore {

void SlideCall::DeclareFiles(Options& options) {
  options.Add("slides", slides, "Whole slides or saved regions").Positional();
  options.Add("regions", regions,
              "Outlines to score within: a file, or a folder of files named like the slides");
}

void SlideCall::Check(const std::string& command) const {
  if (slides.empty())
    throw UsageError(Format("{} needs a slide; try: cdscore {} slide.ndpi", command, command));
  if (settings.only_regions && !regions) throw UsageError("--only-regions needs --regions");
  if (slides.size() > 1 && regions && !IsFolderOfAnnotations(*regions))
    throw UsageError("with several slides, --regions must be a folder of files named like them");
  if (slides.size() > 1 && !settings.scoring.excluded_pieces.empty())
    throw UsageError(
        "--exclude-piece is for one slide; for many, use the exclude_pieces column of a cohort");
  RequireDevice(settings.finder.device);
}

std::vector<SlideOutcome> SlideCall::Run(const SlideMethod& method, const Output& output) const {
  const FileOrFolder outlines(regions, AnnotationFolder::kOutlines);
  const std::vector<size_t> namesakes = FirstNamesakes(slides);
  std::vector<SlideOutcome> outcomes(slides.size());
  ForEachSlide(slides, [&](size_t i, bool alone) {
    const fs::path& slide = slides[i];
    outcomes[i].error = FailureOf(slide, [&] {
      if (namesakes[i] != i) {
        throw Error(slide, Format("has the same name as {}; rename it, or give it another --out",
                                  slides[namesakes[i]].string()));
      }
      outcomes[i].result =
          method.Run({slide, outlines.For(BaseName(slide), slide), settings,
                      output.AtSlide(output.Folder() / FolderNameOf(slide)), alone});
    });
    if (!outcomes[i].error.empty()) LogError(outcomes[i].error);
  });
  return outcomes;
}

Outcome Describe(const std::vector<SlideOutcome>& outcomes, const fs::path& out,
                 const std::vector<std::pair<std::string, std::string>>& columns) {
  Json summaries = Json::array();
  for (const SlideOutcome& outcome : outcomes) {
    if (outcome.error.empty()) summaries.push_back(outcome.result.summary);
  }
  if (summaries.empty()) return {"", true};
  const bool single = outcomes.size() == 1;
  const Table& regions = outcomes[0].result.regions;
  std::string held;
  for (const Json& summary : summaries) {
    for (const Json& reason : At(summary, "/held"))
      held += Format("Held: {}: {}\n", TextAt(summary, "/name"), Display(reason));
  }
  return {ToText(TableOf(summaries, columns)) + held +
              (single && !regions.rows.empty() ? "\n" + ToText(regions) : "") + "\nReport: " +
              (out / (single ? TextAt(summaries[0], "/name") : "*") / "report.html").string() +
              "\n",
          summaries.size() < outcomes.size()};
}

Outcome DescribeCells(const std::vector<SlideOutcome>& outcomes, const fs::path& out) {
  return Describe(outcomes, out,
                  {{"slide", "/name"},
                   {"stain", "/stain"},
                   {"tissue_mm2", "/tissue_area_mm2"},
                   {"immune", "/counts/immune"},
                   {"tumor", "/counts/tumor"},
                   {"other", "/counts/other"},
                   {"immune_per_mm2", "/density_per_mm2/immune"}});
}

}  // namespace cdscore
