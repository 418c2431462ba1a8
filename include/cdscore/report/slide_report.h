#pragma once

#include <string>

#include "cdscore/report/page.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

// The page of any kind of result. `cell_scores` is null unless its cells were scored.
Page SlideReport(const SlideResult& result, const Scores* cell_scores = nullptr);

// The title, the line under it, and what holds the slide or is doubtful about it.
Page StartSlidePage(const SlideSummary& summary, const std::string& analysis,
                    const Scores* scores = nullptr);

}  // namespace cdscore
