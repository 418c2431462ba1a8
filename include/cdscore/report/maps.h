#pragma once

#include <string>

#include "cdscore/report/page.h"
#include "cdscore/result/slide_result.h"
#include "cdscore/spatial/scores.h"

namespace cdscore {

// The slide with its tissue, what was left out, and the outlines. `scores` may be null.
void AddOverview(Page& page, const SlideResult& result, const Scores* scores);

// Floats on a raster of the overview, in colours that reach at least to `min_top`. Where `cover`
// is under a quarter there is no tissue.
void AddHeatMap(Page& page, const SlideResult& result, const Scores* scores, const cv::Mat& values,
                const cv::Mat& cover, double min_top, const std::string& caption);

// The curve and its smoothed course, over the distances at which there is tissue.
Plot CurvePlot(const Curve& curve, const Measure& measure);

// The table of regions, and the curve if there is a front.
void AddRegions(Page& page, const Scores& scores, const Measure& measure);

// Where a field lies.
std::string PlaceCaption(const Snapshot& field);

}  // namespace cdscore
