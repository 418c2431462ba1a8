#include "cdscore/metrics/matching.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/point_grid.h"

namespace cdscore {
namespace {

// Whole costs keep the search exact; this many steps span the longest edge.
constexpr double kCostSteps = 4e9;

}  // namespace

Matcher::Matcher(std::vector<Point> truth, std::vector<Point> predictions,
                 MatchingProtocol protocol)
    : truth_(std::move(truth)),
      predictions_(std::move(predictions)),
      protocol_(protocol),
      assignment_(static_cast<int>(predictions_.size()), static_cast<int>(truth_.size()),
                  [this](int prediction) { return EdgesOf(prediction); }) {
  if (protocol.rule == MatchingRule::kRadiusFirst) {
    cost_per_distance_ = kCostSteps / protocol.radius;
    ListNearPairs();
    return;
  }
  if (std::max(truth_.size(), predictions_.size()) > kMaxCellsForAssignFirst) {
    throw Error(
        Format("assign-first matching takes at most {} cells an image; use --matching radius-first",
               kMaxCellsForAssignFirst));
  }
  Box all = Bounds(truth_);
  for (const Point point : predictions_) all.Add(point);
  cost_per_distance_ = kCostSteps / (1 + std::sqrt(SquaredDistance(all.min, all.max)));
  edges_.resize(truth_.size());
}

void Matcher::ListNearPairs() {
  // Real tissue has under ten.
  constexpr size_t kMaxNeighboursOnAverage = 50;
  const size_t max_edges = (1 << 22) + kMaxNeighboursOnAverage * predictions_.size();
  const PointGrid grid(truth_, protocol_.radius);
  first_edge_.push_back(0);
  for (const Point prediction : predictions_) {
    grid.ForEachNear(prediction, [&](int truth, double squared) {
      edges_.push_back({truth, static_cast<uint32_t>(std::sqrt(squared) * cost_per_distance_)});
    });
    first_edge_.push_back(edges_.size());
    if (edges_.size() > max_edges) {
      throw Error(
          Format("cells have more than {} others within the matching radius; check --mpp, and that "
                 "x and y are pixels",
                 kMaxNeighboursOnAverage));
    }
  }
}

std::span<const Assignment::Edge> Matcher::EdgesOf(int prediction) {
  if (protocol_.rule == MatchingRule::kRadiusFirst) {
    return {edges_.data() + first_edge_[prediction], edges_.data() + first_edge_[prediction + 1]};
  }
  for (int i = 0; i < std::ssize(truth_); ++i) {
    const double distance = std::sqrt(SquaredDistance(truth_[i], predictions_[prediction]));
    edges_[i] = {i, static_cast<uint32_t>(distance * cost_per_distance_)};
  }
  return edges_;
}

int Matcher::TruthOf(int prediction) const {
  const int truth = assignment_.ColumnOf(prediction);
  if (truth == kUnpaired || protocol_.rule == MatchingRule::kRadiusFirst) return truth;
  const double squared = SquaredDistance(truth_[truth], predictions_[prediction]);
  return squared <= protocol_.radius * protocol_.radius ? truth : kUnpaired;
}

std::vector<int> Match(std::vector<Point> truth, std::vector<Point> predictions,
                       MatchingProtocol protocol) {
  std::vector<int> partners(predictions.size());
  Matcher matcher(std::move(truth), std::move(predictions), protocol);
  for (int i = 0; i < std::ssize(partners); ++i) matcher.Add(i);
  for (int i = 0; i < std::ssize(partners); ++i) partners[i] = matcher.TruthOf(i);
  return partners;
}

}  // namespace cdscore
