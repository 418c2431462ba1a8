#pragma once

#include "cdscore/core/error.h"
#include "cdscore/io/json.h"

namespace cdscore {

// What `info` prints of a slide, by key.
Json DescribeSlide(const fs::path& path);

}  // namespace cdscore
