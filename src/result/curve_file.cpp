#include "cdscore/result/curve_file.h"

#include <algorithm>
#include <array>

#include "cdscore/core/text.h"
#include "cdscore/io/table_reader.h"

namespace cdscore {
namespace {

Measure MeasureOf(const TableReader& table) {
  constexpr std::string_view kDensity = "_per_mm2";
  const auto is_of = [&](const Measure& measure) {
    return table.Find({measure.amount, measure.ratio});
  };
  if (is_of(Measure::PositiveArea())) return Measure::PositiveArea();
  for (const std::string& column : table.Header()) {
    if (is_of(Measure::CellDensity()) || !Lower(column).ends_with(kDensity)) continue;
    try {
      return Measure::CellDensity(
          ClassSet::Of(std::array{column.substr(0, column.size() - kDensity.size())}));
    } catch (const UsageError&) {
      continue;  // no class that is scored
    }
  }
  return Measure::CellDensity();
}

}  // namespace

StoredCurve ReadCurve(const fs::path& path) {
  TableReader table(path, {"distance_um"});
  const Measure measure = MeasureOf(table);
  const auto distance = table.Require({"distance_um"});
  const auto area = table.Find({"area_mm2"});
  const auto amount = table.Find({measure.amount});
  const auto density = area && amount ? table.Find({}) : table.Require({measure.ratio});
  Curve curve;
  while (table.Next()) {
    Curve::Bin bin{{table.Number(distance)},
                   table.OptionalNumber(area).value_or(0),
                   table.OptionalNumber(amount).value_or(0) * measure.scale};
    if (density) {  // a table of densities alone weighs its bins alike
      const std::optional<double> value = table.OptionalNumber(density);
      bin.area_mm2 = value ? 1 : 0;
      bin.amount = value.value_or(0);
    }
    if (bin.area_mm2 < 0 || bin.amount < 0) table.Fail("an area, count or density is negative");
    curve.bins.push_back(bin);
  }
  std::ranges::sort(curve.bins, {}, &Curve::Bin::distance);
  if (std::ranges::adjacent_find(curve.bins, {}, &Curve::Bin::distance) != curve.bins.end()) {
    throw Error(path, "has two rows for one distance; keep one curve in a file");
  }
  return {measure, curve};
}

Table CurveTable(const Curve& curve, const Measure& measure) {
  Table table{{"distance_um", "area_mm2", measure.amount, measure.ratio}};
  for (const Curve::Bin& bin : curve.bins)
    table.rows.push_back(
        {bin.distance.value, bin.area_mm2, bin.amount / measure.scale, OrNull(bin.Density())});
  return table;
}

}  // namespace cdscore
