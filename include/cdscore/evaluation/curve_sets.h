#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/options.h"
#include "cdscore/result/curve_file.h"

namespace cdscore {

struct NamedCurve {
  std::string name;
  fs::path file;
  StoredCurve stored;
  std::vector<double> series;
};

// Two sets of curves, such as H&E and IHC, and which of them show the same case.
struct CurveSets {
  std::array<std::vector<NamedCurve>, 2> sets;
  std::vector<std::pair<size_t, size_t>> pairs;
  Json fingerprints;
};

struct CurveSetSettings {
  fs::path first;
  fs::path second;
  std::optional<fs::path> pairs;

  void Declare(Options& options);
  CurveSets Load() const;
};

}  // namespace cdscore
