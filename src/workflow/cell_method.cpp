#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/workflow/methods.h"
#include "cdscore/workflow/scoring.h"
#include "cdscore/workflow/summarise.h"

namespace cdscore {
namespace {

class CellMethod : public SlideMethod {
 public:
  explicit CellMethod(const ModelSettings& settings) : finder_(settings) {}

  const Json& Identity() const override { return finder_.Identity(); }

  void RequireStain(const SlideJob& job, const TissueDetection& survey) const override {
    finder_.ChooseStain(survey, job.settings.marker);
  }

  SlideResult Run(const SlideJob& job) const override {
    const ScoreSettings& scoring = job.settings.scoring;
    LogDetail("opening " + job.slide.string());
    const Slide slide(job.slide);
    const OutlineFile outlines = job.ReadOutlines(slide.Frame(slide.Resolution(job.settings.mpp)));

    // These refuse now, rather than after the work.
    const Json inputs = job.Inputs(Identity());
    ResultFolder result(job.destination, kSummaryFile, inputs);
    result.IsSourceOf(kScoresFile);
    if (job.regions) {
      result.AddRecord(kScoresFile, ScoreInputs(ResultFolder::Digest(inputs),
                                                OutlineFingerprint(job.regions), scoring));
    }

    const Detection detection = Detect(job, slide, outlines);
    Scores scores = job.regions ? Score(detection, outlines, scoring) : Scores();
    LogDetail("writing the cells");
    const Json record = detection.Save(result);
    if (!job.regions) SlideReport(detection, nullptr).WriteTo(result);
    result.Commit(record);
    if (job.regions) {
      CommitScores(detection, scores, scoring,
                   ScoreConfig(job.destination.folder, job.regions, scoring), result);
    }
    return {detection.summary, scores.regions};
  }

 private:
  Detection Detect(const SlideJob& job, const Slide& slide, const OutlineFile& outlines) const {
    const RequestedRegion asked(job, slide, outlines);
    Detections detections = finder_.Find({asked.survey, asked.wanted, job.settings.marker,
                                          job.shows_progress ? BaseName(job.slide) : ""});
    LogDetail("summarising");
    Detection detection = SummariseCells(asked, std::move(detections), job.settings.marker);
    job.AddProvenance(detection.summary, RecordOf(job.settings));
    return detection;
  }

  CellDetector finder_;
};

}  // namespace

std::unique_ptr<SlideMethod> MakeCellMethod(const ModelSettings& finder) {
  return std::make_unique<CellMethod>(finder);
}

}  // namespace cdscore
