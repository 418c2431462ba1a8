#pragma once

#include "cdscore/nodes/node_finder.h"
#include "cdscore/spatial/detection.h"
#include "cdscore/workflow/model_settings.h"

namespace cdscore {

// Runs a node model on slides. Safe from any thread.
class NodeDetector {
 public:
  // The settings name one model.
  explicit NodeDetector(ModelSettings settings);

  struct Result {
    Detection slide;  // its summary, frame and overview
    Regions nodes;
  };

  // An IHC or blank slide has that as its verdict, and no score.
  Result Find(const Slide& slide, std::optional<Mpp> given) const;

  const Json& Identity() const { return identity_; }

 private:
  const NodeScorer& Scorer() const;

  ModelSettings settings_;
  LoadedModel loaded_;
  Json identity_;
  Lazy<Runtime> runtime_;
  Lazy<NodeScorer> scorer_;
};

}  // namespace cdscore
