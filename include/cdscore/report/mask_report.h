#pragma once

#include <string>

#include "cdscore/report/page.h"
#include "cdscore/result/evaluation_results.h"

namespace cdscore {

std::string ProtocolText(const MaskEvaluation& evaluation);

Page MaskEvaluationReport(const MaskEvaluation& evaluation);

}  // namespace cdscore
