#pragma once

#include "cdscore/detect/segmenter.h"
#include "cdscore/workflow/area_settings.h"
#include "cdscore/workflow/finder_settings.h"
#include "cdscore/workflow/survey.h"

namespace cdscore {

// Picks the `stain` method for each slide, and fits it. Safe from any thread.
class AreaMeter {
 public:
  AreaMeter(FinderSettings finder, AreaSettings area);

  // A method, ready for one slide.
  struct Fitted : Searched {
    SlideView view;
    TileGrid grid;
    Labeller label;
    Json description;  // method, denominator, model, and what was fitted

    void LabelSlide(const Survey& survey, const std::string& progress_label,
                    const LabelVisitor& visit) const;
  };

  // `wanted` is on the overview's raster.
  Fitted Fit(const Survey& survey, const cv::Mat& wanted, const std::string& marker) const;
  StainChoice ChooseStain(const Survey& survey, const std::string& marker) const;

  const Json& Identity() const { return identity_; }

 private:
  FinderSettings finder_;
  AreaSettings area_;
  std::vector<Stain> served_;
  std::optional<LoadedModel> unet_;
  Lazy<Runtime> runtime_;
  Json identity_;
};

}  // namespace cdscore
