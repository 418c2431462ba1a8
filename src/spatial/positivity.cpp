#include "cdscore/spatial/positivity.h"

#include <algorithm>

#include "cdscore/io/options.h"

namespace cdscore {

void PositivityRule::Declare(Options& options) {
  options
      .Add("positive_od", thresholds,
           "Call a cell positive from this optical density, not by the network; give three for 1+, "
           "2+ and 3+")
      .Within(-1, 3);
  options.Add("positive_in", compartment, "Where that density is taken [by the marker]")
      .OneOf({"nucleus", "rim"});
}

const char* PositivityRule::ColumnFor(const Marker& marker) const {
  const bool in_nucleus =
      compartment ? compartment == "nucleus" : marker.pattern == StainPattern::kNuclear;
  return in_nucleus ? kNucleusDensityColumn : kRimDensityColumn;
}

std::array<double, 3> PositivityRule::Steps() const {
  if (thresholds.size() == 2 || thresholds.size() > 3 || !std::ranges::is_sorted(thresholds))
    throw UsageError("positive_od: give one density, or three that rise");
  std::array steps = {0.2, 0.4, 0.6};
  std::ranges::copy(thresholds, steps.begin());
  return steps;
}

void PositivityRule::Apply(CellTable& table, const Marker& marker) const {
  const std::array<double, 3> steps = Steps();
  const Measurement* densities = table.Find(ColumnFor(marker));
  if (densities == nullptr) {
    if (thresholds.empty()) return;
    throw Error(
        "these cells have no optical densities for --positive-od; run detect on the IHC slide "
        "again");
  }
  const bool decides_class = marker.immune && table.classes.IsBuiltIn();
  for (size_t i = 0; i < table.cells.size(); ++i) {
    Cell& cell = table.cells[i];
    const auto reaches = [&](int step) {
      return densities->values[i] >= static_cast<float>(steps.at(step)) ? 1 : 0;
    };
    if (!thresholds.empty()) {
      cell.positive = static_cast<int8_t>(reaches(0));
      if (decides_class && cell.positive == 1) cell.type = CellClass::kImmune;
      if (decides_class && cell.positive == 0 && cell.type == CellClass::kImmune)
        cell.type = CellClass::kOther;
    }
    if (cell.positive >= 0)
      cell.intensity = static_cast<int8_t>(cell.positive * (1 + reaches(1) + reaches(2)));
  }
}

}  // namespace cdscore
