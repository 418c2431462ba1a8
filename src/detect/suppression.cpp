#include "cdscore/detect/suppression.h"

#include <algorithm>

#include "cdscore/core/point_grid.h"

namespace cdscore {

std::vector<int> Suppress(std::span<const Point> points, std::span<const float> strengths,
                          double radius,
                          const std::function<bool(int stronger, int weaker)>& may_suppress) {
  std::vector<std::pair<float, int>> strongest_first;
  strongest_first.reserve(points.size());
  for (int i = 0; i < std::ssize(points); ++i) strongest_first.emplace_back(-strengths[i], i);
  std::ranges::sort(strongest_first);
  const PointGrid grid(points, radius);
  std::vector<int> survivor(points.size(), -1);
  for (const auto& [weakness, i] : strongest_first) {
    if (survivor[i] >= 0) continue;
    grid.ForEachNear(points[i], [&](int near, double /*squared_distance*/) {
      if (survivor[near] < 0 && (near == i || !may_suppress || may_suppress(i, near)))
        survivor[near] = i;
    });
  }
  return survivor;
}

Cells SuppressWeaker(const Cells& cells, SuppressionRule rule, std::span<const int> groups) {
  std::vector<float> scores;
  scores.reserve(cells.size());
  for (const Cell& cell : cells) scores.push_back(cell.score);
  const auto box = [&](int i) {
    return Box::Around(cells[i].centre, cells[i].width, cells[i].height);
  };
  const std::vector<int> survivor =
      Suppress(Centres(cells), scores, rule.radius, [&](int stronger, int weaker) {
        if (!groups.empty() && groups[stronger] == groups[weaker]) return false;
        return rule.overlap == 0 ||
               box(stronger).SharedArea(box(weaker)) > rule.overlap * box(weaker).Area();
      });
  Cells kept;
  for (int i = 0; i < std::ssize(cells); ++i) {
    if (survivor[i] == i) kept.push_back(cells[i]);
  }
  return kept;
}

}  // namespace cdscore
