#pragma once

#include "cdscore/io/table.h"
#include "cdscore/result/measure.h"
#include "cdscore/spatial/curve.h"

namespace cdscore {

struct StoredCurve {
  Measure measure;
  Curve curve;
};

// Takes curve.csv, or any table of distances and densities.
StoredCurve ReadCurve(const fs::path& path);

Table CurveTable(const Curve& curve, const Measure& measure);

}  // namespace cdscore
