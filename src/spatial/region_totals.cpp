#include "cdscore/spatial/region_totals.h"

namespace cdscore {

RegionTotals RegionTotals::Of(const Shape& shape, const Cells& cells_inside, Mpp mpp) {
  return {mpp.ToMm2(Area(shape)), CountByClass(cells_inside)};
}

void RegionTotals::Add(const Cell& cell) {
  if (IsClassified(cell.type)) ++counts[Index(cell.type)];
}

Figure RegionTotals::Density(CellClass type) const {
  return Ratio(static_cast<double>(Count(type)), area_mm2);
}

RegionTotals& RegionTotals::operator+=(const RegionTotals& other) {
  area_mm2 += other.area_mm2;
  for (int i = 0; i < kMaxClasses; ++i) counts[i] += other.counts[i];
  positive_mm2 += other.positive_mm2;
  denominator_mm2 += other.denominator_mm2;
  return *this;
}

StandardRegions& StandardRegions::operator+=(const StandardRegions& other) {
  tissue += other.tissue;
  for (const auto region :
       {&StandardRegions::tumor, &StandardRegions::margin, &StandardRegions::core}) {
    if (!(other.*region)) continue;
    RegionTotals sum = (this->*region).value_or(RegionTotals());
    sum += (other.*region).value_or(RegionTotals());
    this->*region = sum;
  }
  return *this;
}

}  // namespace cdscore
