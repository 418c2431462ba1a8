#pragma once

#include "cdscore/core/cell.h"
#include "cdscore/slide/overview.h"

namespace cdscore {

// Checks that do not rest on the network. Each gives the reason to hold a slide, if it has one.

// How much of a tissue has chromogen above its background, by colour alone. The truth lies between.
struct StainedArea {
  double plain_mm2 = 0;     // strong, and brown
  double possible_mm2 = 0;  // faint, or nearly black

  // On a balanced overview whose marker looks like DAB.
  static StainedArea Of(const Overview& overview, const Mask& tissue);
};

std::optional<std::string> CheckCountAgainstStain(const PerClass<int64_t>& counts,
                                                  const StainedArea& stained);

// `size` is from MeasureNucleusSize(). Nuclei vary more on H&E and under a nuclear marker than
// under one for `immune_ihc` cells, so there only a grosser error shows.
std::optional<std::string> CheckNucleusSize(Microns size, Mpp mpp, bool immune_ihc);

}  // namespace cdscore
