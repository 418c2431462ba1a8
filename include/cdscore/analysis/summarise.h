#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cdscore/analysis/requested_region.h"
#include "cdscore/result/slide_result.h"
#include "cdscore/tissue/tissue_detection.h"

namespace cdscore {

SlideFacts FactsOf(const TissueDetection& detected);

// A result with the outlines, figures, warnings and overview of the tissue that was analysed.
SlideResult SummariseTissue(const RequestedRegion& requested, const AnalysedRegion& analysed,
                            bool immune_marker);

// The fields that a report can show.
Raster FieldGrid(const TissueDetection& detected);

// For each of `amounts`, which are floats on the grid, a picture of another field that has the
// most.
std::vector<Snapshot> PickFields(const Raster& grid, const std::vector<cv::Mat>& amounts,
                                 const std::function<Snapshot(const Box& field)>& picture);

}  // namespace cdscore
