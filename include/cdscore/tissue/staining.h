#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/core/stain.h"
#include "cdscore/slide/overview.h"

namespace cdscore {

// How strongly a slide is stained, as optical density on the overview at the centres of its cells.
struct Staining {
  std::optional<double> haematoxylin;  // the median over cells that are not immune
  std::optional<double> dab;           // the median over immune cells, on IHC
  std::vector<std::string> warnings;
};

Staining JudgeStaining(const Overview& overview, const Cells& cells, Stain stain,
                       double tissue_mm2);

}  // namespace cdscore
