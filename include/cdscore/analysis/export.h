#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/output.h"

namespace cdscore {

struct ExportSettings {
  fs::path result;
  std::optional<std::string> format;
  std::vector<std::string> classes;
  bool qupath_crop = true;

  void Declare(Options& options);
};

Outcome Export(const ExportSettings& settings, const Output& output);

}  // namespace cdscore
