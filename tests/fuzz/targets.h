#pragma once

#include <functional>
#include <map>

#include "cdscore/core/error.h"

namespace cdscore {

// One of our readers. It may throw an Error at a bad file, and nothing else.
struct FuzzTarget {
  std::function<void(const fs::path& file)> read;
  // Sound files to start from. They are made in the current folder.
  std::function<std::vector<std::string>()> seeds;
};

const std::map<std::string, FuzzTarget>& FuzzTargets();

// Returns whether the reader took the file.
bool Accepts(const FuzzTarget& target, const fs::path& file);

}  // namespace cdscore
