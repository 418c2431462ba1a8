#pragma once

#include "cdscore/cohort/cohort_settings.h"
#include "cdscore/io/output.h"

namespace cdscore {

// Checks the unfinished slides, and submits them as a Slurm array that is followed by the merge.
// `config` is the record of the settings. A dry run only writes the scripts.
Outcome SubmitCohort(const CohortSettings& settings, Json config, bool dry_run,
                     const Output& output);

}  // namespace cdscore
