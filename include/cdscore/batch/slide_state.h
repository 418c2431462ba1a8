#pragma once

#include "cdscore/batch/manifest.h"
#include "cdscore/core/measure.h"
#include "cdscore/io/table.h"

namespace cdscore {

enum class SlideStatus : uint8_t { kDone, kFailed, kPending, kHeld, kExcluded };
std::string Name(SlideStatus status);

// Where one row of a cohort stands.
struct SlideState {
  SlideStatus status = SlideStatus::kPending;
  std::string error;       // why it is not done
  bool has_cells = false;  // its detection is up to date, whatever its scores are
  bool unlike = false;     // it has a result, from another model or other settings
  // Its summary.json and scores.json, if it is done or held.
  Json summary;
  Json scores;

  bool IsUnfinished() const {
    return status == SlideStatus::kFailed || status == SlideStatus::kPending;
  }
};

// slides.csv: a row for each of the manifest's.
Table SlideTable(const Manifest& manifest, const std::vector<SlideState>& states,
                 const Measure& measure);

}  // namespace cdscore
