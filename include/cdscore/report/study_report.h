#pragma once

#include "cdscore/report/page.h"

namespace cdscore {

// `rows` are those of results.csv, as objects.

// The mean and deviation over repeats, of every figure that the data set has.
Table StudySummary(const Json& rows);

Page StudyReport(const Json& rows, const std::string& protocol);

}  // namespace cdscore
