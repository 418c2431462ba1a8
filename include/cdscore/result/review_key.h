#pragma once

#include <string>
#include <vector>

#include "cdscore/io/json.h"

namespace cdscore {

// key.json: what the codes of a blinded review stand for.
struct ReviewKey {
  struct Entry {
    std::string code;
    std::string set;  // "first" or "second"
    std::string name;
  };

  std::vector<std::string> choices;
  std::vector<std::pair<std::string, std::string>> pairs;  // of codes
  std::vector<Entry> curves;

  static ReviewKey Read(const fs::path& path);
  Json ToJson() const;
};

}  // namespace cdscore
