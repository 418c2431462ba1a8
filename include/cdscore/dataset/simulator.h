#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/cell.h"
#include "cdscore/core/units.h"

namespace cdscore {

// A drawing of a CD3-stained section. It tests the pipeline, and proves no accuracy.
struct SimulatedSlide {
  Mpp mpp;
  cv::Mat rgb;
  Cells cells;
  Shape tissue;
  Shape tumor;
};

struct Simulation {
  Microns width{4200};
  Microns height{3000};
  Mpp mpp{0.5};
  int seed = 0;
};

// A specimen with a tumor whose front is lined with T cells, and a small control beside it.
SimulatedSlide Simulate(const Simulation& simulation);

}  // namespace cdscore
