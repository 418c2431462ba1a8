#pragma once

#include "cdscore/detect/segmenter.h"
#include "cdscore/tissue/tissue_detection.h"
#include "cdscore/workflow/area_settings.h"
#include "cdscore/workflow/model_settings.h"

namespace cdscore {

// Picks the `stain` method for each slide, and fits it. Safe from any thread.
class AreaSegmenter {
 public:
  AreaSegmenter(ModelSettings finder, AreaSettings area);

  // A method, ready for one slide.
  struct Fitted : AnalysedRegion {
    SlideView view;
    TileGrid grid;
    Labeller label;
    Json description;  // method, denominator, model, and what was fitted

    void LabelSlide(const TissueDetection& survey, const std::string& progress_label,
                    const LabelVisitor& visit) const;
  };

  // `wanted` is on the overview's raster.
  Fitted Fit(const TissueDetection& survey, const cv::Mat& wanted, const std::string& marker) const;
  StainChoice ChooseStain(const TissueDetection& survey, const std::string& marker) const;

  const Json& Identity() const { return identity_; }

 private:
  ModelSettings finder_;
  AreaSettings area_;
  std::vector<Stain> served_;
  std::optional<LoadedModel> unet_;
  Lazy<Runtime> runtime_;
  Json identity_;
};

}  // namespace cdscore
