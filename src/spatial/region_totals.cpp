#include "cdscore/spatial/region_totals.h"

namespace cdscore {

StainTotals& StainTotals::operator+=(const StainTotals& other) {
  called += other.called;
  positive += other.positive;
  graded += other.graded;
  intensity += other.intensity;
  return *this;
}

RegionTotals RegionTotals::Of(const Shape& shape, const Cells& cells_inside, Mpp mpp) {
  RegionTotals totals{mpp.ToMm2(Area(shape))};
  for (const Cell& cell : cells_inside) totals.Add(cell);
  return totals;
}

void RegionTotals::Add(const Cell& cell) {
  if (!IsClassified(cell.type)) return;
  ++counts[Index(cell.type)];
  stains[Index(cell.type)] +=
      {cell.positive >= 0 ? 1 : 0, cell.positive > 0 ? 1 : 0, cell.intensity >= 0 ? 1 : 0,
       cell.intensity > 0 ? cell.intensity : 0};
}

StainTotals RegionTotals::StainOfAll() const {
  StainTotals all;
  for (const StainTotals& one : stains) all += one;
  return all;
}

Figure RegionTotals::Density(CellClass type) const {
  return Ratio(static_cast<double>(Count(type)), area_mm2);
}

RegionTotals& RegionTotals::operator+=(const RegionTotals& other) {
  area_mm2 += other.area_mm2;
  for (int i = 0; i < kMaxClasses; ++i) {
    counts[i] += other.counts[i];
    stains[i] += other.stains[i];
  }
  positive_mm2 += other.positive_mm2;
  denominator_mm2 += other.denominator_mm2;
  return *this;
}

StandardRegions& StandardRegions::operator+=(const StandardRegions& other) {
  tissue += other.tissue;
  for (const auto& [name, region] : kTumorRegions) {
    if (!(other.*region)) continue;
    RegionTotals sum = (this->*region).value_or(RegionTotals());
    sum += (other.*region).value_or(RegionTotals());
    this->*region = sum;
  }
  return *this;
}

}  // namespace cdscore
