#pragma once

#include <optional>

#include "cdscore/core/geometry.h"
#include "cdscore/core/units.h"
#include "cdscore/metrics/assignment.h"

namespace cdscore {

enum class MatchingRule : uint8_t {
  // Only pairs within the radius are candidates: the most pairs, then the least total distance.
  kRadiusFirst,
  // The paper's order: the least total distance over all cells, then pairs beyond the radius go.
  kAssignFirst,
};

// The paper's 25 px.
inline constexpr Microns kMatchingRadius{5.75};

// It is cubic.
inline constexpr size_t kMaxCellsForAssignFirst = 5000;

struct MatchingProtocol {
  double radius = 0;  // in the points' unit
  MatchingRule rule = MatchingRule::kRadiusFirst;
};

// Pairs predictions with truth, one to one. Predictions join one at a time, and the pairing is
// always the best for those that have, so one pass serves every score threshold.
class Matcher {
 public:
  static constexpr int kUnpaired = Assignment::kUnpaired;

  // Throws beyond its limits.
  Matcher(std::vector<Point> truth, std::vector<Point> predictions, MatchingProtocol protocol);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;

  void Add(int prediction) { assignment_.AddRow(prediction); }
  int TruthOf(int prediction) const;

 private:
  void ListNearPairs();
  std::span<const Assignment::Edge> EdgesOf(int prediction);

  std::vector<Point> truth_;
  std::vector<Point> predictions_;
  MatchingProtocol protocol_;
  double cost_per_distance_ = 1;
  std::vector<Assignment::Edge> edges_;
  std::vector<size_t> first_edge_;
  Assignment assignment_;
};

// For each prediction the index of its truth, or Matcher::kUnpaired.
std::vector<int> Match(std::vector<Point> truth, std::vector<Point> predictions,
                       MatchingProtocol protocol);

}  // namespace cdscore
