#pragma once

#include "cdscore/io/table.h"
#include "cdscore/spatial/scores.h"
#include "cdscore/tissue/tissue_detection.h"
#include "cdscore/workflow/model_settings.h"

namespace cdscore {

// What applies to every slide of a call.
struct DetectSettings {
  std::optional<Mpp> mpp;
  std::string marker;
  bool only_regions = false;
  ModelSettings finder;
  ScoreSettings scoring;

  void Declare(Options& options);
  // Less what only cells have.
  void DeclareForArea(Options& options);
};

// `detect` finds cells in one step and scores them in another. The other methods have one step, and
// name themselves in their identity.
inline bool HasOneStep(const Json& identity) { return identity.contains("method"); }

// One slide on its way to a result folder.
struct SlideJob {
  fs::path slide;
  std::optional<fs::path> regions;
  DetectSettings settings;
  Destination destination;
  bool shows_progress = true;
  std::vector<std::string> notes;  // shown as warnings

  // Given to --config, it repeats this job. `recorded` are its settings.
  Json Config(const Json& recorded) const;
  // All that decides summary.json, given the files' fingerprints and the method's identity.
  Json Inputs(const std::string& slide_fingerprint, const std::string& outlines,
              const Json& identity) const;
  Json Inputs(const Json& identity) const;

  // Throws if it needs regions and has none.
  OutlineFile ReadOutlines(const SlideFrame& frame) const;
  // Adds the marker, the notes, the versions and the config to a summary, and logs its doubts.
  void AddProvenance(Json& summary, const Json& recorded) const;
};

// The part of a slide that a job asks for.
struct RequestedRegion {
  TissueDetection survey;
  PieceMap pieces;
  cv::Mat wanted;   // on the overview's raster
  Regions skipped;  // the rest of the tissue

  // Throws if the outlines or the excluded pieces do not fit the slide.
  RequestedRegion(const SlideJob& job, const Slide& slide, const OutlineFile& outlines);
};

struct SlideResult {
  Json summary;
  Table regions;  // without rows unless it was scored
};

// A way to turn a slide into a result folder. Models are loaded once. Safe from any thread.
class SlideMethod {
 public:
  virtual ~SlideMethod() = default;

  // The settings and the models' hashes: all of the method that decides a result.
  virtual const Json& Identity() const = 0;
  // Throws if Run() would refuse a slide that looks like that.
  virtual void RequireStain(const SlideJob& /*job*/, const TissueDetection& /*survey*/) const {}
  virtual SlideResult Run(const SlideJob& job) const = 0;
};

}  // namespace cdscore
