#pragma once

#include <optional>
#include <vector>

#include "cdscore/io/output.h"

namespace cdscore {

struct SamplingSettings {
  std::vector<fs::path> slides;
  int fields = 20;
  Microns side{250};
  std::optional<Mpp> mpp;
  std::optional<int> scene;
  int seed = 0;

  void Declare(Options& options);
};

// Writes random fields of tissue for raters to annotate, with their manifest.
Outcome SampleFields(const SamplingSettings& settings, const Output& output);

}  // namespace cdscore
