#include "cdscore/workflow/slide_job.h"

#include "cdscore/io/codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/spatial/outline_checks.h"
#include "cdscore/workflow/command.h"
#include "cdscore/workflow/scoring.h"

namespace cdscore {
namespace {

void DeclareAllButScoring(DetectSettings& settings, Options& options) {
  options.Add("mpp", settings.mpp,
              "The resolution in um/px, if the slide states none or a wrong one");
  options.Add("marker", settings.marker,
              "The IHC marker, such as CD3; with one such as Ki-67, no cell is immune");
  options.Add("only_regions", settings.only_regions,
              "Analyse only the regions and the tumor's margin");
  settings.finder.Declare(options);
}

}  // namespace

void DetectSettings::Declare(Options& options) {
  DeclareAllButScoring(*this, options);
  scoring.Declare(options);
}

void DetectSettings::DeclareForArea(Options& options) {
  DeclareAllButScoring(*this, options);
  scoring.Declare(options, /*with_phenotypes=*/false);
}

Json SlideJob::Config(const Json& recorded) const {
  Json config = {{"slides", Json::array({slide})}, {"regions", regions ? Json(*regions) : Json()}};
  config.update(recorded);
  return config;
}

Json SlideJob::Inputs(const std::string& slide_fingerprint, const std::string& outlines,
                      const Json& identity) const {
  const ScoreSettings& scoring = settings.scoring;
  const bool uses_outlines = settings.only_regions || HasOneStep(identity);
  return {slide_fingerprint,       Field<std::optional<Mpp>>::Write(settings.mpp),
          settings.marker,         identity,
          scoring.excluded_pieces, uses_outlines ? ScoreInputs("", outlines, scoring) : Json()};
}

Json SlideJob::Inputs(const Json& identity) const {
  return Inputs(Fingerprint(slide), OutlineFingerprint(regions), identity);
}

OutlineFile SlideJob::ReadOutlines(const SlideFrame& frame) const {
  if (settings.only_regions && !regions)
    throw Error(slide, "has no regions, which --only-regions needs; give --regions");
  return OutlineFile::Read(regions, frame, settings.scoring);
}

void SlideJob::AddProvenance(Json& summary, const Json& recorded) const {
  if (!settings.marker.empty()) summary["marker"] = settings.marker;
  for (const std::string& note : notes) summary["warnings"].push_back(note);
  summary["slide_fingerprint"] = Fingerprint(slide);
  summary["versions"] = Versions();
  summary["config"] = Config(recorded);
  for (const Json& reason : At(summary, "/held"))
    LogWarning(Format("{} is held: {}", BaseName(slide), Display(reason)));
  for (const Json& warning : summary.at("warnings"))
    LogWarning(BaseName(slide) + ": " + Display(warning));
}

RequestedRegion::RequestedRegion(const SlideJob& job, const Slide& slide,
                                 const OutlineFile& outlines)
    : survey(TissueDetection::Of(slide, job.settings.mpp)),
      pieces(survey.tissue, survey.mpp),
      wanted(survey.tissue.pixels.clone()) {
  const ScoreSettings& scoring = job.settings.scoring;
  const Raster& raster = survey.overview.raster;
  if (job.regions)
    RequireOutlinesOnTissue(outlines.outlines, survey.tissue, scoring.min_on_tissue, *job.regions);
  RequirePieces(scoring.excluded_pieces, pieces.Count());
  const auto skip = [&](const char* name, const cv::Mat& part) {
    Mask removed{raster, wanted & part};
    wanted &= ~part;
    removed.RemoveCornerContacts();
    skipped.push_back({name, removed.Outline()});
  };
  if (!scoring.excluded_pieces.empty())
    skip(kExcludedPiece, Mask::Of(pieces.Around(scoring.excluded_pieces), raster).pixels);
  if (job.settings.only_regions) {
    // The slack keeps the edge of what was read from passing for a cut edge.
    constexpr Microns kSlack{60};
    skip(kNotAnalysed,
         ~AreaNeededFor(outlines.outlines, scoring.margin, raster, survey.mpp, kSlack));
  }
}

}  // namespace cdscore
