#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/core/stain.h"
#include "cdscore/core/units.h"

namespace cdscore {

// A tile that the network has just seen, and a cell that it found there, in the tile's pixels.
struct CellInTile {
  const cv::Mat& rgb;  // balanced, and with the marker looking like DAB
  Mpp mpp;
  Cell cell;
};

// A number that is taken of each cell while its tile is in memory, and becomes a column of every
// file of cells.
struct CellMeasurement {
  std::string name;
  int decimals = 3;
  std::function<float(const CellInTile&)> measure;  // safe from any thread
};

// Those that `detect` takes on a slide of that stain.
std::vector<CellMeasurement> CellMeasurementsFor(Stain stain);

}  // namespace cdscore
