#pragma once

#include "cdscore/workflow/area_settings.h"
#include "cdscore/workflow/slide_job.h"

namespace cdscore {

// Each is in the source file of its name.

// Detects, and scores too if there are regions.
std::unique_ptr<SlideMethod> MakeCellMethod(const ModelSettings& finder);
std::unique_ptr<SlideMethod> MakeAreaMethod(const ModelSettings& finder, const AreaSettings& area);
std::unique_ptr<SlideMethod> MakeNodeMethod(const ModelSettings& finder);

}  // namespace cdscore
