#pragma once

#include "cdscore/batch/shard.h"
#include "cdscore/workflow/cohort.h"

namespace cdscore {

// The rows that a shard holds.
std::vector<size_t> RowsOf(const Cohort& cohort, Shard shard);

// Brings these rows up to date, in a worker process; see RunIsolated(). Logs and records each
// failure, and returns their number.
size_t RunRows(const Cohort& cohort, const SlideMethod& method, const std::vector<size_t>& rows,
               const Output& output);

}  // namespace cdscore
