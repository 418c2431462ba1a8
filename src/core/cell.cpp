#include "cdscore/core/cell.h"

namespace cdscore {

std::string Name(CellClass type) {
  static constexpr std::array kNames = {"immune", "tumor", "other", "unknown", "diverse"};
  return kNames.at(Index(type));
}

std::vector<std::string> ClassNames() {
  return {Name(CellClass::kImmune), Name(CellClass::kTumor), Name(CellClass::kOther)};
}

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

void KeepImmune(Cells& cells) {
  std::erase_if(cells, [](const Cell& cell) {
    return cell.type == CellClass::kTumor || cell.type == CellClass::kOther;
  });
}

}  // namespace cdscore
