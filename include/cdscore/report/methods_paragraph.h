#pragma once

#include <string>

#include "cdscore/result/slide_result.h"

namespace cdscore {

// A paragraph to paste into a paper. `scores` may be null.
std::string MethodsParagraph(const SlideSummary& summary, const Scores* scores);

// On what the marker was validated, or that it was on nothing. Empty unless the result is of cells
// on IHC.
std::string ValidationSentence(const SlideSummary& summary);

}  // namespace cdscore
