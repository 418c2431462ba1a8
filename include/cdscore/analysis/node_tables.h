#pragma once

#include <vector>

#include "cdscore/analysis/slide_call.h"
#include "cdscore/io/output.h"
#include "cdscore/report/cohort_report.h"

namespace cdscore {

// Writes and commits nodes.csv, node-measures.csv and the contact sheet. `further` is empty, or has
// for each slide more columns by name.
Outcome CommitNodeTables(const std::vector<CohortSlide>& slides, const std::vector<Json>& further,
                         const Json& config, const fs::path& out, ResultFolder& folder);

// Runs `nodes` on the slides of a call.
Outcome FindNodesOnSlides(const SlideCall& call, const Json& config, const Output& output);

}  // namespace cdscore
