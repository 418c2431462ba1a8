#pragma once

#include <span>

#include "cdscore/detect/detector.h"

namespace cdscore {

struct EnsembleCells {
  CellTable accepted;
  Cells weak;  // under the thresholds, if they were asked for
};

// The cells of one or more detectors of the same classes, less those that they suppress of each
// other's. Only the first shows its tiles to `area.inspect`.
EnsembleCells DetectTogether(std::span<const Detector* const> members, SearchArea area,
                             bool keep_weak);

}  // namespace cdscore
