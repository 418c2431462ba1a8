#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/analysis/frame_settings.h"
#include "cdscore/metrics/matching.h"

namespace cdscore {

// What evaluate and agreement both need to read cells and pair them.
struct ComparisonSettings {
  FrameSettings frame;
  bool qupath_crop = true;
  std::optional<fs::path> regions;
  Microns radius = kMatchingRadius;
  std::string matching = "radius-first";

  void Declare(Options& options);
  MatchingProtocol Protocol(Mpp mpp) const;
};

// Several people's cells on one image.
struct CellFiles {
  std::string name;
  std::vector<fs::path> files;  // in the order of the sources
  fs::path fields;              // the annotated fields; empty if that is everything
};

// `sources` are all files or all folders. Each file of the first folder needs a partner in the
// others. A file that only they have is an error if `all_must_pair`, and else adds to `warnings`.
std::vector<CellFiles> PairCellFiles(const std::vector<fs::path>& sources,
                                     const std::optional<fs::path>& regions, bool all_must_pair,
                                     std::vector<std::string>& warnings);

}  // namespace cdscore
