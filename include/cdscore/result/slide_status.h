#pragma once

#include <array>
#include <string>
#include <vector>

#include "cdscore/result/slide_result.h"

namespace cdscore {

enum class SlideStatus : uint8_t { kDone, kFailed, kPending, kHeld, kExcluded };
std::string Name(SlideStatus status);

inline constexpr std::array kSlideStatuses = {SlideStatus::kDone, SlideStatus::kFailed,
                                              SlideStatus::kPending, SlideStatus::kHeld,
                                              SlideStatus::kExcluded};

// Where one row of a cohort stands.
struct SlideState {
  SlideStatus status = SlideStatus::kPending;
  std::string error;         // why it is not done
  bool is_analysed = false;  // its summary is up to date, whatever its scores are
  bool unlike = false;       // it has a result, from another model or other settings
  // These two are empty unless HasResult().
  SlideSummary summary;
  ScoreTotals scores;

  std::vector<std::string> flags;  // what only the whole cohort shows

  bool HasResult() const { return status == SlideStatus::kDone || status == SlideStatus::kHeld; }
  bool IsUnfinished() const {
    return status == SlideStatus::kFailed || status == SlideStatus::kPending;
  }
  // The summary's, the scores' and the flags.
  std::vector<std::string> Warnings() const;
};

// Appends a manifest's further columns to a table's row. One that is named like ours gets a prefix.
void AddManifestColumns(Json& row, const Json& further);

}  // namespace cdscore
