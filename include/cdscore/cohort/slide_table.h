#pragma once

#include <vector>

#include "cdscore/cohort/manifest.h"
#include "cdscore/io/table.h"
#include "cdscore/result/slide_status.h"

namespace cdscore {

// slides.csv: a row for each of the manifest's.
Table SlideTable(const Manifest& manifest, const std::vector<SlideState>& states,
                 const Measure& measure);

}  // namespace cdscore
