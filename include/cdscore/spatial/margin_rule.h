#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "cdscore/core/units.h"

namespace cdscore {

struct MarginRule {
  Microns width{500};       // on either side of the front
  Microns host_depth{100};  // that a front needs
  Microns bin{10};
  Microns reach{2000};  // of the curve, on either side

  std::vector<Microns> further_widths;  // whose regions are named by them

  Microns Widest() const;

  // On one side. The curve's bins run from -reach to +reach, and negative is inside the tumor.
  size_t Bins() const { return static_cast<size_t>(std::ceil(reach.value / bin.value)); }
  Microns CentreOf(size_t index) const;

  // A zone is the distances on one side that share a bin, and are all within the margin or all
  // beyond it. The last two zones lie past the curve's reach.
  size_t Zones() const { return 2 * Bins() + 2; }
  size_t ZoneAt(Microns distance) const;
  static bool IsInMargin(size_t zone) { return zone % 2 == 0; }
  std::optional<size_t> BinOf(size_t zone, bool in_tumor) const;
};

}  // namespace cdscore
