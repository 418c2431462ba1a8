#pragma once

#include <string>
#include <vector>

#include "cdscore/report/page.h"
#include "cdscore/result/evaluation_results.h"

namespace cdscore {

// With their intervals. Those that are undefined are left out.
Table FigureTable(const NamedFigures& figures);

// Measured values against a reference; the labels name them on the axes.
struct Comparison {
  std::string reference_label;
  std::string measured_label;
  std::vector<double> reference;
  std::vector<double> measured;
};

// A scatter plot and a Bland-Altman plot, as plots/<scatter_name> and plots/bland-altman<suffix>.
void AddComparisonPlots(Page& page, const Comparison& comparison, const std::string& scatter_name,
                        const std::string& suffix = "");

// How many images and groups there were, and how the intervals were made.
std::string SampleText(const EvaluationProtocol& protocol, const std::string& method = "");
std::string IntervalText(const EvaluationProtocol& protocol);

}  // namespace cdscore
