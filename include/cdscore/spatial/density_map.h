#pragma once

#include "cdscore/core/cell.h"
#include "cdscore/core/units.h"
#include "cdscore/image/mask.h"

namespace cdscore {

// Floats on a raster: how many cells of the class each pixel holds.
cv::Mat CountsOn(const Raster& raster, const Cells& cells, CellClass type);

// Floats on a raster: the share of each pixel that the shape covers, in sixteenths.
cv::Mat CoverOn(const Raster& raster, const Shape& shape);

// Cells per mm2 of tissue around each pixel, under a Gaussian of `sigma`. Dividing by the tissue
// keeps an edge from looking empty. It is 0 where there is no tissue.
cv::Mat LocalDensity(const cv::Mat& counts, const cv::Mat& cover, Mpp raster_mpp, Microns sigma);

}  // namespace cdscore
