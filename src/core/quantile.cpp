#include "cdscore/core/quantile.h"

#include <algorithm>
#include <cmath>

namespace cdscore {

std::optional<double> Quantile(std::vector<double> values, double share) {
  if (values.empty()) return std::nullopt;
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()),
                   position - std::floor(position));
}

}  // namespace cdscore
