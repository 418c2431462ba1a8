#include "cdscore/spatial/phenotype.h"

namespace cdscore {

std::span<const PhenotypePreset> PhenotypePresets() {
  static const std::array kPresets = {PhenotypePreset{
      "head-and-neck-cd8", 100, 200,
      "PMC11284952, figure 2: CD8 by multiplex staining in 29 HPV-negative head and neck "
      "tumors. Not validated for other markers or organs."}};
  return kPresets;
}

std::optional<std::string> Phenotype(const PhenotypePreset& preset, Figure core, Figure margin) {
  if (core > preset.inflamed_core) return "inflamed";
  if (!core || !margin) return std::nullopt;
  return *margin > preset.excluded_margin ? "excluded" : "desert";
}

}  // namespace cdscore
