#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/slide_frame.h"
#include "cdscore/io/options.h"
#include "cdscore/spatial/margin_rule.h"
#include "cdscore/spatial/positivity.h"
#include "cdscore/spatial/roles.h"

namespace cdscore {

struct ScoreSettings {
  RoleMap roles;
  MarginRule margin;
  std::vector<int> excluded_pieces;
  double min_on_tissue = 0.5;
  std::optional<double> inflamed_core;
  std::optional<double> excluded_margin;
  bool qupath_crop = true;
  std::optional<std::string> phenotype;
  PositivityRule positivity;

  void Declare(Options& options, bool of_cells = true);
};

// Outlines, and the file to blame for them. Both are empty when there are none.
struct OutlineFile {
  fs::path path;
  Outlines outlines;
  std::vector<std::string> warnings;
  std::vector<std::string> held;  // reasons to doubt the tumor

  static OutlineFile Read(const std::optional<fs::path>& path, const SlideFrame& frame,
                          const ScoreSettings& settings);
};

// Throws unless each number is that of a piece, from 1 to `count`.
void RequirePieces(const std::vector<int>& numbers, int count);

}  // namespace cdscore
