#include "cdscore/spatial/margin_rule.h"

#include <algorithm>

namespace cdscore {

Microns MarginRule::CentreOf(size_t index) const {
  return {(static_cast<double>(index) + 0.5 - static_cast<double>(Bins())) * bin.value};
}

size_t MarginRule::ZoneAt(Microns distance) const {
  const size_t steps = std::min(static_cast<size_t>(distance.value / bin.value), Bins());
  return 2 * steps + (distance <= width ? 0 : 1);
}

std::optional<size_t> MarginRule::BinOf(size_t zone, bool in_tumor) const {
  const size_t steps = zone / 2;
  if (steps >= Bins()) return std::nullopt;
  return in_tumor ? Bins() - 1 - steps : Bins() + steps;
}

Microns MarginRule::Widest() const {
  return further_widths.empty() ? width : std::max(width, std::ranges::max(further_widths));
}

}  // namespace cdscore
