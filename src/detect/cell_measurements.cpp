#include "cdscore/detect/cell_measurements.h"

namespace cdscore {

// cells.csv has only its fixed columns so far.
std::vector<CellMeasurement> CellMeasurementsFor(Stain /*stain*/) { return {}; }

}  // namespace cdscore
