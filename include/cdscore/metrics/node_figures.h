#pragma once

#include "cdscore/metrics/binary.h"
#include "cdscore/metrics/bootstrap.h"

namespace cdscore {

// How `nodes` fared on one slide.
struct NodeOutcome {
  struct TrueNode {
    double area_mm2 = 0;
    double dice = 0;  // with the found node that overlaps it most
  };

  std::string patient;
  bool has_node = false;
  double score = 0;
  std::string verdict;
  bool conventional = false;
  Figure dice;  // where nodes are outlined
  std::vector<TrueNode> nodes;
};

using NodeOutcomes = std::vector<const NodeOutcome*>;

// The areas that part the true nodes into quartiles; empty if none is outlined.
std::vector<double> SizeQuartiles(const NodeOutcomes& outcomes);

// `scored` calls a slide positive from a score of 0.5, `flagged` unless it is none, and
// `conventional` if it has any candidate.
NamedFigures NodeFigures(const NodeOutcomes& outcomes, const std::vector<double>& quartiles);

// What needs no interval: the tables of counts, the calibration, and the figures by patient.
Json NodeTables(const NodeOutcomes& outcomes);

std::vector<ScoredCase> ScoredCases(const NodeOutcomes& outcomes);

}  // namespace cdscore
