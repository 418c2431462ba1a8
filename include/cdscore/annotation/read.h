#pragma once

#include <string>
#include <vector>

#include "cdscore/annotation/class_names.h"
#include "cdscore/annotation/mark_sink.h"
#include "cdscore/core/cell_table.h"
#include "cdscore/core/region.h"
#include "cdscore/core/slide_frame.h"
#include "cdscore/io/options.h"

namespace cdscore {

// These tell the format by the content, gzipped or not, and give level-0 pixels.

// Points, detections, and outlines no larger than a cell. A class name that is not known is an
// error.
Cells ReadCells(const fs::path& path, const SlideFrame& frame = {}, const ClassMap& aliases = {},
                const ClassSet& classes = {});

// Fills a table that has its classes and the names of its measurements from our own CSV.
void ReadCellsInto(CellTable& table, const fs::path& path);

struct Drawing {
  Regions regions;
  std::vector<SkippedMark> skipped;
};

// Outlines with an area, repaired where they cross themselves. Points and detections are not
// regions.
Drawing ReadDrawing(const fs::path& path, const SlideFrame& frame = {});

// The same, and logs what was skipped.
Regions ReadRegions(const fs::path& path, const SlideFrame& frame = {});

// A sentence for each name and kind.
std::vector<std::string> Describe(const std::vector<SkippedMark>& skipped);

// The union of those regions, whatever their names. A file with none is an error.
Shape ReadFields(const fs::path& path, const SlideFrame& frame = {});

class Options;
// Where the setting is false, SlideFrame::qupath_origin is to be zero.
void DeclareQuPathCrop(Options& options, bool& crop);

}  // namespace cdscore
