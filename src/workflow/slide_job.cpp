#include "cdscore/workflow/slide_job.h"

#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/spatial/outline_checks.h"
#include "cdscore/workflow/command.h"
#include "cdscore/workflow/scoring.h"
#include "cdscore/workflow/summarise.h"

namespace cdscore {
namespace {

// Takes `part` out of `wanted`, and returns what that removed.
Region Skip(const char* name, Mask& wanted, const cv::Mat& part) {
  Mask skipped{wanted.raster, wanted.pixels & part};
  wanted.pixels = wanted.pixels & ~part;
  skipped.RemoveCornerContacts();
  return {name, skipped.Outline()};
}

Detection Detect(const SlideJob& job, const Slide& slide, const OutlineFile& outlines,
                 const CellFinder& finder) {
  const DetectSettings& settings = job.settings;
  const ScoreSettings& scoring = settings.scoring;
  const Survey survey = Survey::Of(slide, settings.mpp);
  const Mask& tissue = survey.tissue.mask;
  if (job.regions)
    RequireOutlinesOnTissue(outlines.outlines, tissue, scoring.least_on_tissue, *job.regions);
  const PieceMap pieces(tissue, survey.mpp);
  RequirePieces(scoring.excluded_pieces, pieces.Count());

  Mask wanted{tissue.raster, tissue.pixels.clone()};
  Regions skipped;
  if (!scoring.excluded_pieces.empty()) {
    skipped.push_back(Skip(kExcludedPiece, wanted,
                           Mask::Of(pieces.Around(scoring.excluded_pieces), tissue.raster).pixels));
  }
  if (settings.only_regions) {
    // The slack keeps the edge of what was read from passing for a cut edge.
    constexpr Microns kSlack{60};
    skipped.push_back(
        Skip(kNotAnalysed, wanted,
             ~AreaNeededFor(outlines.outlines, scoring.margin, tissue.raster, survey.mpp, kSlack)));
  }
  Findings findings = finder.Find({slide, survey, wanted.pixels, settings.marker,
                                   job.shows_progress ? BaseName(job.slide) : ""});
  LogDetail("summarising");
  Detection detection = Summarise(slide, survey, pieces, std::move(findings), std::move(skipped));
  Json& summary = detection.summary;
  if (!settings.marker.empty()) summary["marker"] = settings.marker;
  for (const std::string& note : job.notes) summary["warnings"].push_back(note);
  summary["versions"] = Versions();
  summary["config"] = job.Config();
  return detection;
}

}  // namespace

void DetectSettings::Declare(Options& options) {
  options.Add("mpp", mpp, "The resolution in um/px, if the slide states none or a wrong one");
  options.Add("marker", marker, "The IHC marker, such as CD3, for the record");
  options.Add("only_regions", only_regions, "Analyse only the regions and the tumor's margin");
  finder.Declare(options);
  scoring.Declare(options);
}

Json SlideJob::Config() const {
  Json config = {{"slides", Json::array({slide})}, {"regions", regions ? Json(*regions) : Json()}};
  config.update(RecordOf(settings));
  return config;
}

Json SlideJob::Inputs(const std::string& slide_fingerprint, const std::string& outlines,
                      const Json& finder) const {
  const ScoreSettings& scoring = settings.scoring;
  return {
      slide_fingerprint,       Field<std::optional<Mpp>>::Write(settings.mpp),
      settings.marker,         finder,
      scoring.excluded_pieces, settings.only_regions ? ScoreInputs("", outlines, scoring) : Json()};
}

SlideResult RunSlideJob(const SlideJob& job, const CellFinder& finder) {
  const ScoreSettings& scoring = job.settings.scoring;
  if (job.settings.only_regions && !job.regions)
    throw Error(job.slide, "has no regions, which --only-regions needs; give --regions");
  LogDetail("opening " + job.slide.string());
  const Slide slide(job.slide);
  const OutlineFile outlines =
      OutlineFile::Read(job.regions, slide.Frame(slide.Resolution(job.settings.mpp)), scoring);
  // Both folders refuse now, rather than after the work.
  const std::string outline_fingerprint = OutlineFingerprint(job.regions);
  const Json inputs = job.Inputs(Fingerprint(job.slide), outline_fingerprint, finder.Identity());
  ResultFolder cells(job.destination, kSummaryFile, inputs);
  cells.IsSourceOf(kScoresFile);
  std::optional<ResultFolder> scored;
  if (job.regions)
    scored.emplace(job.destination, kScoresFile,
                   ScoreInputs(ResultFolder::Digest(inputs), outline_fingerprint, scoring));

  const Detection detection = Detect(job, slide, outlines, finder);
  Scores scores = scored ? Score(detection, outlines, scoring) : Scores();
  LogDetail("writing the cells");
  const Json record = detection.Save(cells);
  LogDetail("writing the report");
  SlideReport(detection, nullptr).WriteTo(cells);
  cells.Commit(record);
  for (const Json& warning : record.at("warnings"))
    LogWarning(BaseName(job.slide) + ": " + Display(warning));
  if (scored)
    CommitScores(detection, scores, scoring,
                 ScoreConfig(job.destination.folder, job.regions, scoring), *scored);
  return {detection.summary, scores.regions};
}

std::string DescribeResults(const std::vector<std::optional<SlideResult>>& results,
                            const fs::path& out) {
  Table table{{"slide", "stain", "tissue_mm2", "immune", "tumor", "other", "immune_per_mm2"}};
  std::string regions;
  for (const std::optional<SlideResult>& entry : results) {
    if (!entry) continue;
    const SlideResult& result = *entry;
    std::vector<Json>& row = table.rows.emplace_back();
    for (const char* pointer : {"/name", "/stain", "/tissue_area_mm2", "/counts/immune",
                                "/counts/tumor", "/counts/other", "/density_per_mm2/immune"}) {
      row.push_back(At(result.summary, pointer));
    }
    if (results.size() == 1 && !result.regions.rows.empty())
      regions = "\n" + ToText(result.regions);
  }
  if (table.rows.empty()) return "";
  const std::string name = results.size() == 1 ? table.rows[0][0].get<std::string>() : "*";
  return ToText(table) + regions + "\nReport: " + (out / name / "report.html").string() + "\n";
}

}  // namespace cdscore
