#include "cdscore/core/cell.h"

namespace cdscore {

PerClass<int64_t> CountByClass(std::span<const Cell> cells) {
  PerClass<int64_t> counts{};
  for (const Cell& cell : cells) {
    if (IsClassified(cell.type)) ++counts[Index(cell.type)];
  }
  return counts;
}

std::vector<Point> Centres(std::span<const Cell> cells) {
  std::vector<Point> centres;
  centres.reserve(cells.size());
  for (const Cell& cell : cells) centres.push_back(cell.centre);
  return centres;
}

}  // namespace cdscore
