#pragma once

#include <optional>
#include <vector>

#include "cdscore/annotation/class_names.h"
#include "cdscore/evaluation/cell_files.h"
#include "cdscore/io/output.h"

namespace cdscore {

struct AgreementSettings {
  std::vector<fs::path> raters;
  ComparisonSettings comparison;
  ClassMap aliases;
  std::optional<fs::path> stain_results;

  void Declare(Options& options);
};

// Compares two or more raters' cells, and stores their kappas and their consensus.
Outcome CompareRaters(const AgreementSettings& settings, const Output& output);

}  // namespace cdscore
