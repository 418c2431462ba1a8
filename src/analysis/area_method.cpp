
#include <algorithm>
#include <memory>

#include "cdscore/analysis/area_segmenter.h"
#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/summarise.h"
#include "cdscore/image/mask_file.h"
#include "cdscore/io/log.h"
#include "cdscore/spatial/area_scores.h"
#include "cdscore/stain/pixel_labels.h"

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
  explicit AreaMethod(const AnalysisSettings& settings)
      : segmenter_(MethodOf(settings).name, settings.models, settings.area) {}

  const MethodIdentity& Identity() const override { return segmenter_.Identity(); }

  TissueDetection Preview(const Slide& slide, const AnalysisSettings& settings) const override {
    TissueDetection detected = TissueDetection::Of(slide, settings.GivenMpp());
    segmenter_.ChooseStain(detected, settings.marker);
    return detected;
  }

  SlideResult Analyse(const SlideInput& input) const override {
    const RequestedRegion requested(input);
    const TissueDetection& detected = requested.detected;
    const AreaSegmenter::Fitted fitted =
        segmenter_.Fit(detected, requested.wanted, input.settings.marker);
    const double downsample = fitted.view.Downsample();

    LogDetail("labelling the pixels");
    const Raster raster =
        TallyRaster(detected.overview.raster, downsample, !input.outlines.path.empty());
    const auto tally = std::make_shared<AreaTally>(raster, downsample);
    MaskWriter mask(input.mask_file(), cv::Size(fitted.view.Bounds().br()),
                    {detected.mpp.value * downsample});
    fitted.LabelSlide(detected, input.progress_label,
                      [&](size_t index, cv::Rect pixels, const cv::Mat& labels) {
                        tally->Add(pixels, labels);
                        mask.Add(index, pixels, labels);
                      });
    mask.Close();

    LogDetail("summarising");
    // An area needs no knowledge of its marker.
    const std::optional<Marker> marker = Marker::Find(input.settings.marker);
    SlideResult result = SummariseTissue(requested, fitted, marker && marker->immune);
    result.tally = tally;
    const Raster grid = FieldGrid(detected);
    const cv::Mat positives = PositivesOn(grid, *tally);
    result.fields = PickFields(grid, {positives, positives, positives}, [&](const Box& field) {
      return Snapshot::Tinted(fitted.view, field, [&](const cv::Mat& rgb) {
        return cv::Mat_<float>(cv::Mat((fitted.label(rgb) == kPositivePixel) / 255));
      });
    });
    AreaFigures figures{fitted.method, downsample,
                        ScoreArea(*tally, result.tissue, input.outlines, input.settings.scoring)};
    std::ranges::copy(figures.scores.warnings, back_inserter(result.summary.warnings));
    figures.scores.warnings.clear();
    if (requested.misplaced) figures.scores.held.push_back(*requested.misplaced);
    result.summary.model = fitted.model;
    result.summary.figures = std::move(figures);
    return result;
  }

 private:
  AreaSegmenter segmenter_;
};

}  // namespace

std::unique_ptr<SlideMethod> MakeAreaMethod(const AnalysisSettings& settings) {
  return std::make_unique<AreaMethod>(settings);
}

}  // namespace cdscore
