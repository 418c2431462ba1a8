#pragma once

#include <mutex>

#include "cdscore/detect/detector.h"
#include "cdscore/tissue/tissue_detection.h"
#include "cdscore/workflow/model_settings.h"
#include "cdscore/workflow/models.h"

namespace cdscore {

// What was found in the tissue that was asked for.
struct Detections : AnalysedRegion {
  Json model;                            // its name, hash, precision and thresholds
  Cells cells;                           // they lie in the mask
  Cells weak_cells;                      // those under the thresholds, if they were asked for
  const Detector* likelihood = nullptr;  // set if the model has a map, and finds only immune cells
};

// Picks the model for each slide's stain, and searches the slide with it. Models are loaded once.
// Safe from any thread.
class CellDetector {
 public:
  explicit CellDetector(ModelSettings settings);

  struct Request {
    const TissueDetection& survey;
    cv::Mat wanted;  // on the overview's raster
    std::string marker;
    std::string progress_label;
    bool with_weak_cells = false;
  };
  Detections Find(const Request& request) const;

  // See ModelSettings::ChooseStain().
  StainChoice ChooseStain(const TissueDetection& survey, const std::string& marker) const;

  // The settings and the models' hashes: all of the finder that decides a result.
  const Json& Identity() const { return identity_; }

 private:
  struct Member {
    LoadedModel loaded;
    Lazy<Detector> detector;
  };

  const Detector& DetectorOf(const Member& member) const;

  ModelSettings settings_;

  std::deque<Member> members_;
  Json identity_;
};

}  // namespace cdscore
