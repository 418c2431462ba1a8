#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/class_set.h"
#include "cdscore/io/json.h"
#include "cdscore/spatial/region_totals.h"

namespace cdscore {

// What is scored in a region: an amount, over an area. The names are those of its files.
struct Measure {
  std::optional<CellClass> counted;  // nothing for the positive area
  ClassSet classes;
  std::string amount;
  std::string area;
  std::string ratio;
  std::string short_ratio;
  std::string label;
  std::string unit;
  double scale = 1;  // of the ratio

  // Of the scored class.
  static Measure CellDensity(const ClassSet& classes = {});
  static Measure CellDensity(const ClassSet& classes, CellClass counted);
  static Measure PositiveArea();

  // The densities of the model's own classes, which tables show after this one.
  std::vector<Measure> Further() const;

  double AreaOf(const RegionTotals& totals) const;
  // These two are null for a region that is not there, and for a class that the model lacks.
  Json AmountOf(const std::optional<RegionTotals>& totals) const;
  Figure RatioOf(const std::optional<RegionTotals>& totals) const;
  // A region's columns in regions.csv, by name.
  Json Columns(const std::optional<RegionTotals>& totals) const;
};

}  // namespace cdscore
