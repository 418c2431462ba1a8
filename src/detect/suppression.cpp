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

std::vector<size_t> Survivors(const Cells& cells, SuppressionRule rule,
                              std::span<const int> groups) {
  std::vector<float> scores;
  scores.reserve(cells.size());
  for (const Cell& cell : cells) scores.push_back(cell.score);

  const std::vector<int> survivor =
      Suppress(Centres(cells), scores, rule.radius, [&](int stronger, int weaker) {
        if (!groups.empty() && groups[stronger] == groups[weaker]) return false;
        return rule.OverlapsEnough(cells[stronger], cells[weaker]);
      });
  std::vector<size_t> kept;
  for (int i = 0; i < std::ssize(cells); ++i) {
    if (survivor[i] == i) kept.push_back(i);
  }
  return kept;
}

Cells SuppressWeaker(const Cells& cells, SuppressionRule rule) {
  Cells kept;
  for (const size_t i : Survivors(cells, rule)) kept.push_back(cells[i]);
  return kept;
}

Cells Unsuppressed(const Cells& cells, const Cells& stronger, SuppressionRule rule) {
  const PointGrid grid(Centres(stronger), rule.radius);
  Cells kept;
  for (const Cell& cell : cells) {
    bool suppressed = false;
    grid.ForEachNear(cell.centre, [&](int near, double /*squared_distance*/) {
      suppressed = suppressed || rule.OverlapsEnough(stronger[near], cell);
    });
    if (!suppressed) kept.push_back(cell);
  }
  return kept;
}

bool SuppressionRule::OverlapsEnough(const Cell& stronger, const Cell& weaker) const {
  const auto box = [](const Cell& cell) {
    return Box::Around(cell.centre, cell.width, cell.height);
  };
  return overlap == 0 || box(stronger).SharedArea(box(weaker)) > overlap * box(weaker).Area();
}

}  // namespace cdscore
