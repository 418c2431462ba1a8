#include "cdscore/analysis/scoring.h"

#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/report/methods_paragraph.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/result/found_files.h"
#include "cdscore/result/provenance.h"
#include "cdscore/result/score_files.h"
#include "cdscore/result/slide_files.h"
#include "cdscore/spatial/cell_scores.h"

namespace cdscore {

Table CommitScores(const SlideResult& result, const Scores& scores, const Json& config,
                   ResultFolder& folder) {
  const SlideSummary& summary = result.summary;
  LogDetail("writing the scores");
  const Json record =
      WriteCellScores(scores, summary, config, MethodsParagraph(summary, &scores), folder);
  SlideReport(result, &scores).WriteTo(folder);
  folder.Commit(record);
  for (const std::string& reason : scores.held)
    LogWarning(Format("{} is held: {}", summary.slide.name, reason));
  for (const std::string& warning : scores.warnings)
    LogWarning(Format("{}: {}", summary.slide.name, warning));
  return RegionTable(scores, summary.ScoredMeasure());
}

Table ScoreStoredCells(const fs::path& folder, const std::optional<fs::path>& regions,
                       const ScoreSettings& settings, const Destination& destination) {
  const StoredSummary summary = ReadSummary(folder);
  const OutlineFile outlines = OutlineFile::Read(regions, summary.slide.frame, settings);
  ResultFolder scored(
      destination, kScoresFile,
      ScoreInputs(summary.index.inputs_digest, OutlineFingerprint(regions), settings));
  LogDetail("reading the cells");
  SlideResult result = ReadCellResult(folder);
  settings.positivity.Apply(result.cells, summary.OfCells().marker);
  const Scores scores = ScoreCells(result.cells, result.tissue, outlines, settings);
  Table table = CommitScores(result, scores, ScoreConfig(folder, regions, settings), scored);
  if (destination.of_one_slide) MirrorHeldOutlines(destination.folder, scores);
  return table;
}

Table CellFileScoring::Run(const Json& config, const Destination& destination) const {
  const auto [slide_frame, mpp] = frame.Resolve({cells}, settings.qupath_crop);
  const OutlineFile outlines = OutlineFile::Read(regions, slide_frame, settings);
  const Point origin = slide_frame.qupath_origin;
  Json cell_inputs = {Fingerprint(cells), mpp.value, origin.x, origin.y, aliases};
  if (!slide_frame.image.empty()) cell_inputs.push_back(slide_frame.image);
  ResultFolder folder(
      destination, kScoresFile,
      ScoreInputs(ResultFolder::Digest(cell_inputs), OutlineFingerprint(regions), settings));

  LogDetail("reading the cells");
  const ClassSet classes = ClassesOfFiles({cells});
  SlideResult result;
  result.summary.slide = {.name = BaseName(cells), .mpp = mpp, .frame = slide_frame};
  result.summary.figures = CellFigures{.classes = classes, .from_another_tool = true};
  result.cells = {ReadCells(cells, slide_frame, aliases, classes), classes};
  settings.positivity.Apply(result.cells, {});
  result.tissue = TissueOfOutlines(result.cells.cells, outlines, mpp);
  result.overview.extent = result.tissue.extent;
  return CommitScores(result, ScoreCells(result.cells, result.tissue, outlines, settings), config,
                      folder);
}

Json ScoreConfig(const fs::path& folder, const std::optional<fs::path>& regions,
                 const ScoreSettings& settings) {
  Json config = {{"result", folder}, {"regions", OrNull(regions)}};
  config.update(RecordOf(settings));
  return config;
}

}  // namespace cdscore
