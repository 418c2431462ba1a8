#pragma once

#include <optional>
#include <string>

#include "cdscore/core/error.h"
#include "cdscore/core/units.h"
#include "cdscore/image/mask.h"
#include "cdscore/spatial/margin_rule.h"
#include "cdscore/spatial/roles.h"

namespace cdscore {

// Throws if the outlines miss the slide, or less than `min_share` of them lies on its tissue. An
// outline drawn loosely around whole pieces passes. `file` names them in the error. Returns the
// reason to hold the slide if they are plainly misplaced all the same.
std::optional<std::string> CheckOutlinesOnTissue(const Outlines& outlines, const Mask& tissue,
                                                 double min_share, const fs::path& file);

// What must be analysed to score these outlines: themselves, and the tumor's margin.
cv::Mat AreaNeededFor(const Outlines& outlines, const MarginRule& rule, const Raster& raster,
                      Mpp mpp, Microns slack);

}  // namespace cdscore
