#pragma once

#include <string>
#include <vector>

#include "cdscore/report/cohort_report.h"
#include "cdscore/result/evaluation_results.h"
#include "cdscore/result/training_record.h"

namespace cdscore {

// One slide, with its nodes outlined and numbered.
Page NodeSlideReport(const SlideResult& result);

// The overview with the nodes drawn in, for the contact sheet.
cv::Mat WithOutlines(const cv::Mat& rgb, const Raster& raster, const Regions& nodes);

// The uncertain slides come first.
Page NodeContactSheet(const std::vector<CohortSlide>& slides);

// A slide's verdict or, if it has none, its status.
std::string VerdictOrStatus(const SlideState& state);

Page NodeEvaluationReport(const NodeEvaluation& evaluation);
std::string ProtocolText(const NodeEvaluation& evaluation);

// Adds the search for a node model's trees to its training report.
void AddScorerSearch(Page& page, const ScorerSearch& search);

}  // namespace cdscore
