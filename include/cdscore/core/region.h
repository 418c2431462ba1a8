#pragma once

#include <string>
#include <vector>

#include "cdscore/core/geometry.h"

namespace cdscore {

// An area that someone outlined, under its class name as they typed it (empty if it has none).
struct Region {
  std::string name;
  Shape shape;
  std::string text;  // that ImageScope shows beside it; may be empty
};

using Regions = std::vector<Region>;

}  // namespace cdscore
