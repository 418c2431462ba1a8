#pragma once

#include <optional>

#include "cdscore/analysis/model_settings.h"
#include "cdscore/nodes/scorer.h"
#include "cdscore/result/provenance.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

// Runs a node model on slides. Safe from any thread.
class NodeDetector {
 public:
  // The settings name one model.
  explicit NodeDetector(ModelSettings settings);

  static TissueDetection DetectTissue(const Slide& slide, std::optional<Mpp> given);

  // An IHC or blank slide has that as its verdict, and no score.
  SlideResult Find(const Slide& slide, std::optional<Mpp> given) const;

  const MethodIdentity& Identity() const { return identity_; }

 private:
  const NodeScorer& Scorer() const;

  ModelSettings settings_;
  LoadedModel loaded_;
  MethodIdentity identity_;
  Lazy<Runtime> runtime_;
  Lazy<NodeScorer> scorer_;
};

}  // namespace cdscore
