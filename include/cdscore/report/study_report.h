#pragma once

#include <string>
#include <vector>

#include "cdscore/report/page.h"
#include "cdscore/result/study_results.h"

namespace cdscore {

// The mean and deviation over repeats, of every figure that the data set has.
Table StudySummary(const std::vector<StudyRow>& rows);

Page StudyReport(const std::vector<StudyRow>& rows, const std::string& protocol);

}  // namespace cdscore
