#include "cdscore/image/mask_file.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/report/area_report.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/workflow/area_segmenter.h"
#include "cdscore/workflow/methods.h"
#include "cdscore/workflow/summarise.h"

#include <algorithm>

namespace cdscore {
namespace {

// Only outlines need to be followed closely; else the tally serves the report's map.
Raster TallyRaster(const Raster& overview, double downsample, bool has_outlines) {
  const Box& extent = overview.extent;
  const double step = std::min(std::max(extent.Width(), extent.Height()) / 200, 150 * downsample);
  return has_outlines || step < overview.step ? overview : Raster::Over(extent, step);
}

// Positive pixels on the grid that fields are picked from.
cv::Mat PositivesOn(const Raster& grid, const AreaTally& tally) {
  cv::Mat_<float> sums(grid.size, 0.F);
  const cv::Mat_<cv::Vec3w>& counts = tally.Counts();
  for (int y = 0; y < counts.rows; ++y) {
    for (int x = 0; x < counts.cols; ++x) {
      if (counts(y, x)[2] > 0)
        sums(grid.PixelAt(tally.GetRaster().BoxOf({x, y, 1, 1}).Centre())) +=
            static_cast<float>(counts(y, x)[2]);
    }
  }
  return sums;
}

class AreaMethod : public SlideMethod {
 public:
  AreaMethod(const ModelSettings& finder, const AreaSettings& area) : meter_(finder, area) {}

  const Json& Identity() const override { return meter_.Identity(); }

  void RequireStain(const SlideJob& job, const TissueDetection& survey) const override {
    meter_.ChooseStain(survey, job.settings.marker);
  }

  SlideResult Run(const SlideJob& job) const override {
    const Slide slide(job.slide);
    const OutlineFile outlines = job.ReadOutlines(slide.Frame(slide.Resolution(job.settings.mpp)));
    ResultFolder result(job.destination, kSummaryFile, job.Inputs(Identity()));
    result.IsSourceOf(kScoresFile);
    const RequestedRegion asked(job, slide, outlines);
    const TissueDetection& survey = asked.survey;
    const AreaSegmenter::Fitted fitted = meter_.Fit(survey, asked.wanted, job.settings.marker);
    const double downsample = fitted.view.Downsample();
    const Mpp mask_mpp{survey.mpp.value * downsample};

    LogDetail("labelling the pixels");
    AreaTally tally(TallyRaster(survey.overview.raster, downsample, job.regions.has_value()),
                    downsample);
    MaskWriter mask(result.Stage(kMaskFile), cv::Size(fitted.view.Bounds().br()), mask_mpp);
    fitted.LabelSlide(survey, job.shows_progress ? BaseName(job.slide) : "",
                      [&](size_t index, cv::Rect pixels, const cv::Mat& labels) {
                        tally.Add(pixels, labels);
                        mask.Add(index, pixels, labels);
                      });
    mask.Close();

    LogDetail("summarising");
    Detection detection = SummariseTissue(asked, fitted, job.settings.marker);
    const cv::Mat positives = PositivesOn(FieldGrid(survey), tally);
    detection.fields =
        PickFields(FieldGrid(survey), {positives, positives, positives}, [&](const Box& field) {
          return Snapshot::Tinted(fitted.view, field, [&](const cv::Mat& rgb) {
            return cv::Mat_<float>(cv::Mat((fitted.label(rgb) == kPositivePixel) / 255));
          });
        });
    const Scores scores = ScoreArea(tally, detection, outlines, job.settings.scoring);
    Json& summary = detection.summary;
    for (const char* figure : {kPositiveArea.ratio, kPositiveArea.amount, kPositiveArea.area})
      summary[figure] = At(scores.record, "/regions/tissue").at(figure);
    summary.update(fitted.description);
    summary["mask"] = {{"file", kMaskFile}, {"downsample", downsample}, {"mpp", mask_mpp.value}};
    Json warnings = summary.at("warnings");
    std::ranges::copy(scores.record.at("warnings"), std::back_inserter(warnings));
    summary.update(scores.record);
    summary["warnings"] = warnings;
    job.AddProvenance(summary, RecordedSettings(job.settings));
    summary["methods"] = MethodsParagraph(
        detection, scores.outlines.tumor.empty() ? nullptr : &job.settings.scoring);

    if (job.regions) {
      result.Write("regions.csv", ToCsv(scores.regions));
      result.Write("curve.csv", ToCsv(scores.curve.ToTable()));
    }
    AreaReport(detection, scores, tally).WriteTo(result);
    result.Commit(detection.SaveTissue(result));
    return {summary, job.regions ? scores.regions : Table()};
  }

 private:
  Json RecordedSettings(DetectSettings settings) const {
    Options options;
    settings.DeclareForArea(options);
    Json recorded = options.Record();
    recorded.update(Identity().at("method"));
    return recorded;
  }

  AreaSegmenter meter_;
};

}  // namespace

std::unique_ptr<SlideMethod> MakeAreaMethod(const ModelSettings& finder, const AreaSettings& area) {
  return std::make_unique<AreaMethod>(finder, area);
}

}  // namespace cdscore
