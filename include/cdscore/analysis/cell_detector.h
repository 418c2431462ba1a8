#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "cdscore/analysis/model_settings.h"
#include "cdscore/core/marker.h"
#include "cdscore/detect/detector.h"
#include "cdscore/metrics/tally.h"
#include "cdscore/result/model_record.h"

namespace cdscore {

// What was found in the tissue that was asked for.
struct Detections : AnalysedRegion {
  ModelRecord model;
  std::optional<ModelRecord> epithelium_model;
  std::optional<Mask> epithelium;
  Figure positive_area_mm2;  // for a marker of macrophages, which are hard to count
  CellTable table;           // its cells lie in the mask
  Cells weak_cells;          // those under the thresholds, if they were asked for
  // For a model that gives a likelihood map: a field with that map laid over it.
  std::function<Snapshot(const Box& field)> show_likelihood;
};

// Picks the model for each slide's stain and marker, and searches the slide with it. Models are
// loaded once. Safe from any thread.
class CellDetector {
 public:
  explicit CellDetector(ModelSettings settings);

  struct Request {
    const TissueDetection& detected;
    cv::Mat wanted;  // on the overview's raster
    Marker marker;
    std::string progress_label;
    bool with_weak_cells = false;
  };

  Detections Find(const Request& request) const;

  // See ModelSettings::ChooseStain().
  StainChoice ChooseStain(const TissueDetection& detected, const std::string& marker) const;
  const ClassSet& Classes() const { return members_[0].loaded.model.Classes(); }
  const MethodIdentity& Identity() const { return identity_; }

 private:
  struct Member {
    LoadedModel loaded;
    Lazy<Detector> detector;
  };

  bool Serves(const Member& member, Stain stain, const Marker& marker) const;
  const Detector& DetectorOf(const Member& member) const;

  ModelSettings settings_;
  std::deque<Member> members_;
  std::optional<LoadedModel> epithelium_;
  Lazy<Runtime> epithelium_runtime_;
  MethodIdentity identity_;
};

}  // namespace cdscore
