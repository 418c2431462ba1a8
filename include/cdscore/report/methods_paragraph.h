#pragma once

#include <string>

#include "cdscore/result/slide_result.h"

namespace cdscore {

// A paragraph to paste into a paper. `scores` may be null.
std::string MethodsParagraph(const SlideSummary& summary, const Scores* scores);

}  // namespace cdscore
