#pragma once

#include <string>
#include <vector>

#include "cdscore/core/node.h"
#include "cdscore/io/json.h"
#include "cdscore/nodes/booster.h"
#include "cdscore/nodes/candidates.h"
#include "cdscore/result/model_record.h"

namespace cdscore {

// One feature as the trees take it: z-scored.
struct ScaledFeature {
  size_t index = 0;  // in kFeatureNames
  double mean = 0;
  double deviation = 1;
};

cv::Mat_<float> ToRows(const std::vector<Features>& features,
                       const std::vector<ScaledFeature>& columns);

// All of a node model but its U-Net.
struct NodeScorer {
  double min_mm2 = 0;  // of a candidate
  std::vector<ScaledFeature> columns;
  Booster booster;
  // A slide is `none` up to the first score, and `node` from the second.
  std::pair<double, double> uncertain{0.5, 0.5};

  // From Model::node_scorer. Throws an Error that names no file.
  static NodeScorer Parse(const std::string& text);
  std::string Serialize() const;
  NodeScorerRecord Describe() const;

  std::vector<float> Score(const std::vector<Features>& features) const {
    return booster.Predict(ToRows(features, columns));
  }
  NodeVerdict Verdict(double slide_score) const;
};

}  // namespace cdscore
