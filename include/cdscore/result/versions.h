#pragma once

#include "cdscore/io/json.h"

namespace cdscore {

// cdscore's version, and those of the libraries that decide results.
Json Versions();

// Adds those, and the config that repeats the result, to a record.
Json WithProvenance(Json record, const Json& config);

}  // namespace cdscore
