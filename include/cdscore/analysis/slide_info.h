#pragma once

#include <optional>

#include "cdscore/core/error.h"
#include "cdscore/io/json.h"

namespace cdscore {

// What `info` prints of a slide, by key. The figures are those of the first scan, unless `scene`
// names another.
Json DescribeSlide(const fs::path& path, std::optional<int> scene);

}  // namespace cdscore
