#include "cdscore/analysis/slide_job.h"

#include <algorithm>
#include <variant>

#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/scoring.h"
#include "cdscore/core/format.h"
#include "cdscore/core/version.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/report/methods_paragraph.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/result/score_files.h"
#include "cdscore/result/slide_files.h"
#include "cdscore/slide/slide_paths.h"
#include "cdscore/spatial/cell_scores.h"

namespace cdscore {
namespace {

bool TakesOutlines(const AnalysisSettings& settings) {
  return MethodOf(settings).kind != ResultKind::kNodes;
}

std::string OwnDefinitionOf(const AnalysisSettings& settings) {
  for (const auto& [name, definition] : settings.own_markers) {
    if (MarkerKey(name) == MarkerKey(settings.marker)) return NameKey(definition);
  }
  return "";
}

// Given to --config, it repeats the job.
Json ConfigOf(const SlideJob& job) {
  Json config = {{"slides", Json::array({job.slide})}};
  if (TakesOutlines(job.settings)) config["regions"] = OrNull(job.regions);
  config.update(RecordForMethod(job.settings));
  return config;
}

void AddProvenance(SlideSummary& summary, const SlideJob& job, const Provenance& provenance) {
  summary.marker = job.settings.marker;
  summary.version = Version();
  summary.artefacts_left_out = job.settings.models.artefacts;
  summary.slide_path = job.slide;
  summary.slide_fingerprint = provenance.slide_fingerprint;
  std::ranges::copy(job.notes, back_inserter(summary.warnings));
}

void LogDoubts(const SlideSummary& summary) {
  for (const std::string& reason : summary.held)
    LogWarning(Format("{} is held: {}", summary.slide.name, reason));
  for (const std::string& warning : summary.warnings)
    LogWarning(Format("{}: {}", summary.slide.name, warning));
}

}  // namespace

Provenance SlideJob::ProvenanceWith(const MethodIdentity& method,
                                    const std::string& slide_fingerprint,
                                    const std::string& outline_fingerprint) const {
  return {.method = method,
          .slide_fingerprint = slide_fingerprint,
          .outline_fingerprint = outline_fingerprint,
          .scene = settings.scene,
          .mpp = settings.GivenMpp(),
          .marker = settings.marker,
          .own_marker_definition = OwnDefinitionOf(settings),
          .only_regions = settings.only_regions,
          .scoring = settings.scoring};
}

SlideFrame SlideJob::FrameOf(const Slide& opened) const {
  return opened.Frame(
      opened.Resolution(settings.GivenMpp(), CoarsestMppFor(MethodOf(settings).kind)));
}

OutlineFile SlideJob::ReadOutlines(const SlideFrame& frame) const {
  if (!TakesOutlines(settings)) return {};
  if (settings.only_regions && !regions)
    throw Error(slide, "has no regions, which --only-regions needs; give --regions");
  return OutlineFile::Read(regions, frame, settings.scoring);
}

FinishedSlide RunSlideJob(const SlideMethod& method, const SlideJob& job) {
  const ScoreSettings& scoring = job.settings.scoring;
  LogDetail("opening " + job.slide.string());
  const Slide slide(job.slide, job.settings.scene);
  const OutlineFile outlines = job.ReadOutlines(job.FrameOf(slide));

  // These refuse now, rather than after the work.
  const Provenance provenance = job.ProvenanceWith(method.Identity(), SlideFingerprintOf(job.slide),
                                                   OutlineFingerprint(job.regions));
  const Json inputs = provenance.SummaryInputs();
  ResultFolder folder(job.destination, kSummaryFile, inputs);
  folder.IsSourceOf(kScoresFile);
  const bool scores_apart = job.regions && method.Identity().ScoresApart();
  if (scores_apart)
    folder.AddRecord(kScoresFile, ScoreInputs(ResultFolder::Digest(inputs),
                                              provenance.outline_fingerprint, scoring));

  SlideResult result =
      method.Analyse({.slide = slide,
                      .settings = job.settings,
                      .outlines = outlines,
                      .progress_label = job.shows_progress ? BaseName(job.slide) : "",
                      .mask_file = [&] { return folder.Stage(kMaskFile); }});
  SlideSummary& summary = result.summary;
  AddProvenance(summary, job, provenance);
  LogDoubts(summary);
  std::optional<Scores> scores;
  // cells.csv keeps the network's calls.
  std::optional<SlideResult> regraded;
  if (scores_apart && (!scoring.positivity.thresholds.empty() || scoring.positivity.compartment))
    scoring.positivity.Apply(regraded.emplace(result).cells, summary.OfCells().marker);
  const SlideResult& scored = regraded ? *regraded : result;
  if (scores_apart) scores = ScoreCells(scored.cells, scored.tissue, outlines, scoring);

  LogDetail("writing the result");
  const AreaFigures* area = std::get_if<AreaFigures>(&summary.figures);
  const std::string methods = area != nullptr ? MethodsParagraph(summary, &area->scores) : "";
  const Scores* any_scores = scores ? &*scores : nullptr;
  if (area != nullptr) any_scores = &area->scores;
  const Json record = WriteSlideResult(result, any_scores, ConfigOf(job), methods, folder);
  if (!scores) SlideReport(result).WriteTo(folder);
  folder.Commit(record);
  Table regions;
  if (scores)
    regions = CommitScores(scored, *scores,
                           ScoreConfig(job.destination.folder, job.regions, scoring), folder);
  if (area != nullptr && job.regions) regions = RegionTable(area->scores, summary.ScoredMeasure());
  if (any_scores != nullptr) std::ranges::copy(any_scores->held, back_inserter(summary.held));
  return {std::move(summary), regions};
}

}  // namespace cdscore
