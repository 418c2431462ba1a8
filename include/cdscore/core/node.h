#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "cdscore/core/geometry.h"

namespace cdscore {

// A lymph node that was found.
struct Node {
  Shape shape;  // in level-0 pixels
  double score = 0;
  double area_mm2 = 0;
  double major_axis_mm = 0;  // of the ellipse with the same second moments
  double minor_axis_mm = 0;
  Point centre;
};

// What `nodes` says of a slide. It does not judge the last two kinds.
enum class NodeVerdict : uint8_t { kNode, kUncertain, kNone, kIhc, kBlank };

inline constexpr std::array kNodeVerdicts = {NodeVerdict::kNode, NodeVerdict::kUncertain,
                                             NodeVerdict::kNone, NodeVerdict::kIhc,
                                             NodeVerdict::kBlank};

inline std::string Name(NodeVerdict verdict) {
  static constexpr std::array kNames = {"node", "uncertain", "none", "ihc", "blank"};
  return kNames.at(static_cast<size_t>(verdict));
}

struct NodeDetections {
  NodeVerdict verdict = NodeVerdict::kBlank;
  double score = 0;           // of the best candidate; 0 without one
  bool conventional = false;  // whether there is a candidate at all
  std::vector<Node> nodes;    // the candidates that would not be `none`, best first

  bool IsJudged() const { return verdict != NodeVerdict::kIhc && verdict != NodeVerdict::kBlank; }
};

}  // namespace cdscore
