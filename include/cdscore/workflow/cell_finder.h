#pragma once

#include <mutex>

#include "cdscore/detect/detector.h"
#include "cdscore/workflow/finder_settings.h"
#include "cdscore/workflow/models.h"
#include "cdscore/workflow/survey.h"

namespace cdscore {

// What was found in the tissue that was asked for.
struct Findings : Searched {
  Json model;                            // its name, hash, precision and thresholds
  Cells cells;                           // they lie in the mask
  Cells weak_cells;                      // those under the thresholds, if they were asked for
  const Detector* likelihood = nullptr;  // set if the model has a map, and finds only immune cells
};

// Picks the model for each slide's stain, and searches the slide with it. Models are loaded once.
// Safe from any thread.
class CellFinder {
 public:
  explicit CellFinder(FinderSettings settings);

  struct Request {
    const Survey& survey;
    cv::Mat wanted;  // on the overview's raster
    std::string marker;
    std::string progress_label;
    bool with_weak_cells = false;
  };
  Findings Find(const Request& request) const;

  // See FinderSettings::ChooseStain().
  StainChoice ChooseStain(const Survey& survey, const std::string& marker) const;

  // The settings and the models' hashes: all of the finder that decides a result.
  const Json& Identity() const { return identity_; }

 private:
  struct Member {
    LoadedModel loaded;
    Lazy<Detector> detector;
  };

  const Detector& DetectorOf(const Member& member) const;

  FinderSettings settings_;

  std::deque<Member> members_;
  Json identity_;
};

}  // namespace cdscore
