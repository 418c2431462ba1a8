#pragma once

#include "cdscore/core/cell.h"

namespace cdscore {

// Greedy, class-blind non-maximum suppression. Returns for each point the index of the point that
// stands for it: its own if it survives, else that of a stronger survivor within the radius.
// Where `groups` are given, points of one group leave each other alone.
std::vector<int> Suppress(std::span<const Point> points, std::span<const float> strengths,
                          double radius, std::span<const int> groups = {});

// The cells that survive it, in their order.
Cells SuppressWeaker(const Cells& cells, double radius, std::span<const int> groups = {});

}  // namespace cdscore
