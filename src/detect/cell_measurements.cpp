#include "cdscore/detect/cell_measurements.h"

#include "cdscore/core/cell_table.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/stain/cell_density.h"

namespace cdscore {
namespace {

constexpr Microns kRimWidth{2};

// Some models give a cell no size.
Box NucleusOf(const CellInTile& found) {
  const double usual = found.mpp.ToPixels({5});
  const Cell& cell = found.cell;
  return Box::Around(cell.centre, cell.width > 0 ? cell.width : usual,
                     cell.height > 0 ? cell.height : usual);
}

const DabMeter& Meter() {
  static const DabMeter kMeter(kStandardGlass);
  return kMeter;
}

float IsPositive(const CellInTile& found) {
  return found.cell.positive < 0 ? NAN : static_cast<float>(found.cell.positive);
}

float NucleusDensity(const CellInTile& found) {
  return Meter().MeanBetween(found.rgb, Box::Around(found.cell.centre, 0, 0), NucleusOf(found));
}

float RimDensity(const CellInTile& found) {
  const Box nucleus = NucleusOf(found);
  return Meter().MeanBetween(found.rgb, nucleus, nucleus.Grown(found.mpp.ToPixels(kRimWidth)));
}

}  // namespace

std::vector<CellMeasurement> CellMeasurementsFor(Stain stain) {
  if (stain != Stain::kIhc) return {};
  return {{kPositiveColumn, 0, IsPositive},
          {kNucleusDensityColumn, 3, NucleusDensity},
          {kRimDensityColumn, 3, RimDensity}};
}

}  // namespace cdscore
