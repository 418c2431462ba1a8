#pragma once

#include "cdscore/workflow/cell_detector.h"
#include "cdscore/workflow/slide_job.h"

namespace cdscore {

// How every summary starts.
Json DescribeSlide(const TissueDetection& survey);

// The outlines, figures, warnings and overview of the tissue that was searched.
Detection SummariseTissue(const RequestedRegion& asked, const AnalysedRegion& analysed,
                          const std::string& marker);

// The same with the cells.
Detection SummariseCells(const RequestedRegion& asked, Detections detections,
                         const std::string& marker);

// The fields that a report can show.
Raster FieldGrid(const TissueDetection& survey);

// For each of `amounts`, which are floats on the grid, a picture of another field that has the
// most.
std::vector<Snapshot> PickFields(const Raster& grid, const std::vector<cv::Mat>& amounts,
                                 const std::function<Snapshot(const Box& field)>& picture);

}  // namespace cdscore
