#include "cdscore/result/measure.h"

#include <algorithm>

#include "cdscore/core/format.h"

namespace cdscore {

Measure Measure::CellDensity(const ClassSet& classes) {
  return CellDensity(classes, classes.Scored());
}

Measure Measure::CellDensity(const ClassSet& classes, CellClass counted) {
  const std::string& name = classes.Name(counted);
  std::string title = name;
  title[0] = static_cast<char>(std::toupper(title[0]));
  return {.counted = counted,
          .classes = classes,
          .amount = name,
          .area = "area_mm2",
          .ratio = name + "_per_mm2",
          .short_ratio = "per_mm2",
          .label = Format("{} cells per mm²", title),
          .unit = " per mm²"};
}

Measure Measure::PositiveArea() {
  return {.amount = "positive_area_mm2",
          .area = "denominator_area_mm2",
          .ratio = "positive_area_percent",
          .short_ratio = "percent",
          .label = "Positive area (%)",
          .unit = "%",
          .scale = 100};
}

std::vector<Measure> Measure::Further() const {
  std::vector<Measure> further;
  for (const CellClass type : classes.Own()) {
    if (type != counted) further.push_back(CellDensity(classes, type));
  }
  return further;
}

double Measure::AreaOf(const RegionTotals& totals) const {
  return counted ? totals.area_mm2 : totals.denominator_mm2;
}

Json Measure::AmountOf(const std::optional<RegionTotals>& totals) const {
  if (!totals) return nullptr;
  if (!counted) return totals->positive_mm2;
  return classes.Has(*counted) ? Json(totals->Count(*counted)) : Json();
}

Figure Measure::RatioOf(const std::optional<RegionTotals>& totals) const {
  const Json value = AmountOf(totals);
  if (!totals || value.is_null()) return std::nullopt;
  return Ratio(scale * value.get<double>(), AreaOf(*totals));
}

Json Measure::Columns(const std::optional<RegionTotals>& totals) const {
  Json columns = {{"area_mm2", totals ? Json(totals->area_mm2) : Json()}};
  if (!counted) {
    columns[amount] = AmountOf(totals);
    columns[area] = totals ? Json(AreaOf(*totals)) : Json();
    columns[ratio] = OrNull(RatioOf(totals));
    return columns;
  }
  const auto add_class = [&](CellClass type) {
    const Measure density = CellDensity(classes, type);
    columns[density.amount] = density.AmountOf(totals);
  };
  const auto add_density = [&](CellClass type) {
    const Measure density = CellDensity(classes, type);
    columns[density.ratio] = OrNull(density.RatioOf(totals));
  };
  std::ranges::for_each(kBuiltInClasses, add_class);
  add_density(CellClass::kImmune);
  for (const CellClass type : classes.Own()) {
    add_class(type);
    add_density(type);
  }
  return columns;
}

}  // namespace cdscore
