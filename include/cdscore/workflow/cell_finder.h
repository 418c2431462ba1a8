#pragma once

#include <mutex>

#include "cdscore/detect/detector.h"
#include "cdscore/workflow/models.h"
#include "cdscore/workflow/survey.h"

namespace cdscore {

struct FinderSettings {
  std::vector<ModelName> models;
  std::optional<std::string> stain;
  std::string device = "cpu";
  std::optional<std::string> precision;
  bool artefacts = true;
  TileGrid grid;

  void Declare(Options& options);
};

// What was found in the tissue that was asked for.
struct Findings {
  Stain stain = Stain::kIhc;
  Json model;  // its name, hash, precision and thresholds
  Cells cells;
  Mask searched;      // the tissue asked for, less artefacts; the cells lie in it
  cv::Mat artefacts;  // the Artefact at each of its pixels
  Cells weak_cells;   // those under the thresholds, if they were asked for
};

// Picks the model for each slide's stain, and searches the slide with it. Models are loaded once.
// Safe from any thread.
class CellFinder {
 public:
  explicit CellFinder(FinderSettings settings);

  struct Request {
    const Slide& slide;
    const Survey& survey;
    cv::Mat wanted;  // on the overview's raster
    std::string marker;
    std::string progress_label;
    bool with_weak_cells = false;
  };
  Findings Find(const Request& request) const;

  // The stain to score a slide as. Throws if that conflicts with the marker, or has no model.
  Stain ChooseStain(const fs::path& path, std::optional<Stain> seen,
                    const std::string& marker) const;

  // The settings and the models' hashes: all of the finder that decides a result.
  const Json& Identity() const { return identity_; }

 private:
  struct Member {
    LoadedModel loaded;
    std::once_flag built;
    std::unique_ptr<Detector> detector;
  };

  const Detector& DetectorOf(Member& member) const;

  FinderSettings settings_;
  bool int8_ = false;
  mutable std::deque<Member> members_;
  Json identity_;
};

}  // namespace cdscore
