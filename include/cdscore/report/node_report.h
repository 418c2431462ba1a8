#pragma once

#include "cdscore/metrics/node_figures.h"
#include "cdscore/report/contact_sheet.h"
#include "cdscore/spatial/detection.h"

namespace cdscore {

// One slide, with its nodes outlined and numbered.
Page NodeSlideReport(const Detection& slide, const Regions& nodes);

// The overview with the nodes drawn in, for the contact sheet.
cv::Mat WithOutlines(const cv::Mat& rgb, const Raster& raster, const Regions& nodes);

// `rows` are those of nodes.csv, as objects. The uncertain slides come first.
Page NodeContactSheet(const Json& rows, const fs::path& folder);

// `headlines` are the figures of `metrics`.
Page NodeEvaluationReport(const Json& metrics, const Table& headlines, const NodeOutcomes& outcomes,
                          const std::string& protocol);

// Adds the search for a node model's trees to its training report.
void AddScorerSearch(Page& page, const Json& search);

}  // namespace cdscore
