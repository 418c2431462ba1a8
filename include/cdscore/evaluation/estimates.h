#pragma once

#include <optional>

#include "cdscore/io/output.h"

namespace cdscore {

// Whether it names readers, as no file of cells does.
bool IsTableOfEstimates(const fs::path& path);

// `agreement` on a table of readers' estimates by eye and their counted percentages. `results` is a
// folder of `stain` results, which join as one more reader.
Outcome CompareEstimates(const fs::path& table, const std::optional<fs::path>& results,
                         const Json& config, const Destination& destination);

}  // namespace cdscore
