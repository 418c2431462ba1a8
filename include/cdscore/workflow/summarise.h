#pragma once

#include "cdscore/workflow/cell_finder.h"
#include "cdscore/workflow/slide_job.h"

namespace cdscore {

// How every summary starts.
Json DescribeSlide(const Slide& slide, Mpp mpp);

// The outlines, figures, warnings and overview of the tissue that was searched.
Detection SummariseTissue(const Slide& slide, const AskedTissue& asked, const Searched& searched);

// The same with the cells.
Detection SummariseCells(const Slide& slide, const AskedTissue& asked, Findings findings);

// The fields that a report can show.
Raster FieldGrid(const Survey& survey);

// For each of `amounts`, which are floats on the grid, a picture of another field that has the
// most.
std::vector<Snapshot> PickFields(const Raster& grid, const std::vector<cv::Mat>& amounts,
                                 const std::function<Snapshot(const Box& field)>& picture);

}  // namespace cdscore
