#pragma once

#include "cdscore/core/error.h"
#include "cdscore/io/json.h"

namespace cdscore {

// Reads YAML or JSON. YAML scalars stay text, so that 007 is not 7 until an option asks for a
// number. An empty file is an empty mapping.
Json ReadConfigFile(const fs::path& path);

}  // namespace cdscore
