#pragma once

#include <span>
#include <string>

#include "cdscore/core/cell.h"
#include "cdscore/core/cell_table.h"
#include "cdscore/core/error.h"
#include "cdscore/core/region.h"

namespace cdscore {

// The colour of a class in every picture and file, as 0xRRGGBB.
uint32_t ColourOf(CellClass type);

// Places keep 2 decimals and scores 4. `origin` is SlideFrame::qupath_origin.
void WriteCellsCsv(const fs::path& path, const CellTable& table);
// Gzipped points, as QuPath detections.
void WriteCellsGeoJson(const fs::path& path, const CellTable& table, Point origin);
void WriteCellsAsap(const fs::path& path, const CellTable& table);
// `regions` is empty, or names one for each cell.
void WriteCellsParquet(const fs::path& path, const CellTable& table,
                       std::span<const char* const> regions = {});

// As QuPath annotations, each of the class that the region is named.
std::string RegionsGeoJson(const Regions& regions, Point origin, uint32_t colour);

}  // namespace cdscore
