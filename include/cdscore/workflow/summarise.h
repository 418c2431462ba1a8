#pragma once

#include "cdscore/workflow/cell_finder.h"
#include "cdscore/workflow/slide_job.h"

namespace cdscore {

// How every summary starts.
Json DescribeSlide(const Survey& survey);

// The outlines, figures, warnings and overview of the tissue that was searched.
Detection SummariseTissue(const AskedTissue& asked, const Searched& searched,
                          const std::string& marker);

// The same with the cells.
Detection SummariseCells(const AskedTissue& asked, Findings findings, const std::string& marker);

// The fields that a report can show.
Raster FieldGrid(const Survey& survey);

// For each of `amounts`, which are floats on the grid, a picture of another field that has the
// most.
std::vector<Snapshot> PickFields(const Raster& grid, const std::vector<cv::Mat>& amounts,
                                 const std::function<Snapshot(const Box& field)>& picture);

}  // namespace cdscore
