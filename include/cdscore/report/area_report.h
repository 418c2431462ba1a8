#pragma once

#include "cdscore/report/page.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

Page AreaReport(const SlideResult& result);

}  // namespace cdscore
