#pragma once

#include <string>
#include <vector>

#include "cdscore/core/error.h"

namespace cdscore {

// The series that a DICOM file belongs to. Empty for any other file.
std::string DicomSeriesOf(const fs::path& path);

// The file to open: `path` itself or, of a folder that holds one DICOM series, its largest file.
fs::path MainFileOf(const fs::path& path);

std::string SlideFingerprintOf(const fs::path& path);

// Each slide of a folder once. A DICOM series counts by its largest file, or by its folder if it
// has one of its own.
std::vector<fs::path> SlidesIn(const fs::path& folder);

}  // namespace cdscore
