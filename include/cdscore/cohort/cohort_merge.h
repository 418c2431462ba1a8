#pragma once

#include "cdscore/cohort/cohort_run.h"
#include "cdscore/cohort/cohort_settings.h"
#include "cdscore/io/output.h"

namespace cdscore {

// Writes the cohort's tables and its report, as they stand. `config` is what they record.
Outcome MergeCohort(const CohortSettings& settings, const Json& config, const Output& output);

// Runs a cohort and, once no slide is left to another shard, merges it.
Outcome RunAndMergeCohort(const CohortSettings& settings, const RunScope& scope, const Json& config,
                          const Output& output);

}  // namespace cdscore
