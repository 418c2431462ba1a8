#pragma once

#include <span>
#include <string>

#include "cdscore/metrics/tally.h"

namespace cdscore {

// Cut-offs in immune cells per mm2.
struct PhenotypePreset {
  std::string name;
  double inflamed_core = 0;    // a core above this is inflamed
  double excluded_margin = 0;  // else a margin above this is excluded, and the rest is desert
  std::string source;
};

std::span<const PhenotypePreset> PhenotypePresets();

// "inflamed", "excluded" or "desert"; nothing if a density that decides it is missing.
std::optional<std::string> Phenotype(const PhenotypePreset& preset, Figure core, Figure margin);

}  // namespace cdscore
