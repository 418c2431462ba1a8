#pragma once

#include <map>
#include <string>
#include <vector>

#include "cdscore/core/node.h"
#include "cdscore/metrics/binary.h"
#include "cdscore/metrics/bootstrap.h"

namespace cdscore {

// How `nodes` fared on one slide.
struct NodeOutcome {
  struct TrueNode {
    double area_mm2 = 0;
    double dice = 0;  // with the found node that overlaps it most
  };

  std::string name;
  std::string patient;
  bool has_node = false;
  double score = 0;
  NodeVerdict verdict = NodeVerdict::kBlank;
  bool conventional = false;
  Figure dice;  // where nodes are outlined
  std::vector<TrueNode> nodes;
};

using NodeOutcomes = std::vector<const NodeOutcome*>;

// The areas that part the true nodes into quartiles; empty if none is outlined.
std::vector<double> SizeQuartiles(const NodeOutcomes& outcomes);

// The tables of three ways to call a slide positive: `scored` from a score of 0.5, `flagged` unless
// it is none, and `conventional` if it has any candidate.
std::map<std::string, BinaryTable> Calls(const NodeOutcomes& outcomes);

NamedFigures NodeRates(const NodeOutcomes& outcomes, const std::vector<double>& quartiles);

// The slides whose scores lie within one tenth.
struct CalibrationBin {
  double mean_score = 0;
  double share_with_node = 0;
  size_t slides = 0;
};

std::vector<CalibrationBin> Calibration(const NodeOutcomes& outcomes);

// The `scored` calls on each patient's slides.
std::map<std::string, BinaryTable> CallsByPatient(const NodeOutcomes& outcomes);

int64_t CountVerdicts(const NodeOutcomes& outcomes, bool has_node, NodeVerdict verdict);

std::vector<ScoredCase> ScoredCases(const NodeOutcomes& outcomes);

}  // namespace cdscore
