#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/evaluation/curve_sets.h"
#include "cdscore/io/output.h"

namespace cdscore {

struct BlindingSettings {
  CurveSetSettings sets;
  std::vector<std::string> choices = {"eligible", "not eligible"};
  std::optional<int> seed;

  void Declare(Options& options);
};

// Writes a page of anonymous curves for a reader, and the key to their codes.
Outcome BlindCurves(BlindingSettings settings, const Output& output);

// Compares the reader's decisions within the key's pairs.
Outcome UnblindCurves(const fs::path& key_file, const fs::path& decisions, const Json& config,
                      const Output& output);

}  // namespace cdscore
