#pragma once

#include "cdscore/report/page.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

// `scores` may be null.
Page CellReport(const SlideResult& result, const Scores* scores);

}  // namespace cdscore
