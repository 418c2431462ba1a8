#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/analysis/area_settings.h"
#include "cdscore/analysis/model_settings.h"
#include "cdscore/detect/segmenter.h"
#include "cdscore/result/provenance.h"
#include "cdscore/result/slide_result.h"
#include "cdscore/tissue/tissue_detection.h"

namespace cdscore {

// Picks the `stain` method for each slide, and fits it. Safe from any thread.
class AreaSegmenter {
 public:
  // `method` is one of the table of Methods().
  AreaSegmenter(std::string method, ModelSettings models, const AreaSettings& area);

  // A method, ready for one slide.
  struct Fitted : AnalysedRegion {
    SlideView view;
    TileGrid grid;
    Labeller label;
    AreaMethodRecord method;
    std::optional<ModelRecord> model;

    void LabelSlide(const TissueDetection& detected, const std::string& progress_label,
                    const LabelVisitor& visit) const;
  };

  // `wanted` is on the overview's raster.
  Fitted Fit(const TissueDetection& detected, const cv::Mat& wanted,
             const std::string& marker) const;
  StainChoice ChooseStain(const TissueDetection& detected, const std::string& marker) const;

  const MethodIdentity& Identity() const { return identity_; }

 private:
  std::string method_;
  ModelSettings models_;
  AreaSettings area_;
  std::vector<Stain> served_;
  std::optional<LoadedModel> unet_;
  Lazy<Runtime> runtime_;
  MethodIdentity identity_;
};

}  // namespace cdscore
