#pragma once

#include "cdscore/metrics/statistics.h"
#include "cdscore/report/page.h"

namespace cdscore {

// The figures at these JSON pointers, with their intervals. Those that are null are left out.
Table FiguresWithIntervals(const Json& metrics, const std::vector<std::string>& pointers);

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
std::string SampleText(const Json& protocol);
std::string IntervalText(const Json& protocol);

}  // namespace cdscore
