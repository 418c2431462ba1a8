#include "cdscore/spatial/curve.h"

#include <algorithm>

#include "cdscore/io/table_reader.h"

#include "cdscore/core/quantile.h"

namespace cdscore {

Curve Curve::Read(const fs::path& path) {
  TableReader table(path, {"distance_um"});
  const auto distance = table.Require({"distance_um"});
  const auto area = table.Find({"area_mm2"});
  Curve curve;
  if (table.Find({kPositiveArea.amount, kPositiveArea.ratio})) curve.measure = &kPositiveArea;
  const auto amount = table.Find({curve.measure->amount});
  const auto density = area && amount ? table.Find({}) : table.Require({curve.measure->ratio});
  while (table.Next()) {
    Bin bin{{table.Number(distance)},
            table.OptionalNumber(area).value_or(0),
            table.OptionalNumber(amount).value_or(0) * curve.measure->scale};
    if (density) {  // a table of densities alone weighs its bins alike
      const std::optional<double> value = table.OptionalNumber(density);
      bin.area_mm2 = value ? 1 : 0;
      bin.amount = value.value_or(0);
    }
    if (bin.area_mm2 < 0 || bin.amount < 0) table.Fail("an area, count or density is negative");
    curve.bins.push_back(bin);
  }
  std::ranges::sort(curve.bins, {}, &Bin::distance);
  if (std::ranges::adjacent_find(curve.bins, {}, &Bin::distance) != curve.bins.end()) {
    throw Error(path, "has two rows for one distance; keep one curve in a file");
  }
  return curve;
}

Table Curve::ToTable() const {
  Table table{{"distance_um", "area_mm2", measure->amount, measure->ratio}};
  for (const Bin& bin : bins)
    table.rows.push_back(
        {bin.distance.value, bin.area_mm2, bin.amount / measure->scale, OrNull(bin.Density())});
  return table;
}

Curve Curve::Smoothed(Microns reach) const {
  Curve smoothed{.measure = measure};
  for (const Bin& bin : bins) {
    Bin& pooled = smoothed.bins.emplace_back(bin.distance);
    auto near = std::ranges::lower_bound(bins, Microns{bin.distance.value - reach.value}, {},
                                         &Bin::distance);
    for (; bin.area_mm2 > 0 && near != bins.end() &&
           near->distance.value <= bin.distance.value + reach.value;
         ++near) {
      pooled.area_mm2 += near->area_mm2;
      pooled.amount += near->amount;
    }
  }
  return smoothed;
}

std::optional<CurvePeak> FindPeak(const Curve& curve) {
  const std::vector<Curve::Bin> bins = curve.Smoothed({25}).bins;
  std::vector<double> areas;
  for (const Curve::Bin& bin : bins) {
    if (bin.area_mm2 > 0) areas.push_back(bin.area_mm2);
  }
  const double min_area = Quantile(areas, 0.5).value_or(0) / 10;
  const auto height = [&](const Curve::Bin& bin) {
    return bin.area_mm2 >= min_area ? bin.Density().value_or(0) : 0;
  };
  const auto top = std::ranges::max_element(bins, {}, height);
  if (bins.size() < 2 || height(*top) == 0) return std::nullopt;
  const auto is_low = [&](const Curve::Bin& bin) { return height(bin) < height(*top) / 2; };
  const double width_mm = (bins[1].distance.value - bins[0].distance.value) / 1000;
  CurvePeak peak{top->distance, height(*top)};
  for (auto bin = std::find_if(std::reverse_iterator(top), bins.rend(), is_low).base();
       bin != bins.end() && !is_low(*bin); ++bin) {
    peak.area_under += height(*bin) * width_mm;
  }
  return peak;
}

}  // namespace cdscore
