#pragma once

#include <optional>
#include <vector>

namespace cdscore {

// Interpolated between the two nearest values. Nothing if there are none.
std::optional<double> Quantile(std::vector<double> values, double share);

}  // namespace cdscore
