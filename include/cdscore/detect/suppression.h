#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cdscore/core/cell.h"

namespace cdscore {

// Greedy, class-blind non-maximum suppression. Returns for each point the index of the point that
// stands for it: its own if it survives, else that of a stronger survivor within the radius. Where
// `may_suppress` is given, it must also hold.
std::vector<int> Suppress(std::span<const Point> points, std::span<const float> strengths,
                          double radius,
                          const std::function<bool(int stronger, int weaker)>& may_suppress = {});

struct SuppressionRule {
  double radius = 0;
  double overlap = 0;  // if above 0, the stronger box must also cover this share of the weaker

  bool OverlapsEnough(const Cell& stronger, const Cell& weaker) const;
};

// The indices of the cells that survive, in their order. Where `groups` are given, cells of one
// group leave each other alone.
std::vector<size_t> Survivors(const Cells& cells, SuppressionRule rule,
                              std::span<const int> groups = {});

// Those cells themselves.
Cells SuppressWeaker(const Cells& cells, SuppressionRule rule);

// The cells that none of `stronger` suppresses, in their order.
Cells Unsuppressed(const Cells& cells, const Cells& stronger, SuppressionRule rule);

}  // namespace cdscore
