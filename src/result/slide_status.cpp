#include "cdscore/result/slide_status.h"

#include <algorithm>

namespace cdscore {

std::string Name(SlideStatus status) {
  static constexpr std::array kNames = {"done", "failed", "pending", "held", "excluded"};
  return kNames.at(static_cast<size_t>(status));
}

std::vector<std::string> SlideState::Warnings() const {
  std::vector<std::string> warnings = summary.warnings;
  std::ranges::copy(scores.warnings, back_inserter(warnings));
  std::ranges::copy(flags, back_inserter(warnings));
  return warnings;
}

void AddManifestColumns(Json& row, const Json& further) {
  for (const auto& [name, value] : further.items())
    row[row.contains(Lower(name)) ? "manifest_" + name : name] = value;
}

}  // namespace cdscore
