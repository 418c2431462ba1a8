#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace cdscore {

enum class StainPattern : uint8_t { kMembrane, kNuclear, kCytoplasmic };

// A user's own markers: each name to its pattern and what its positive cells are, as
// "nuclear,immune".
using MarkerDefinitions = std::map<std::string, std::string>;

// An IHC marker. Without a name it stands for any marker of T cells.
struct Marker {
  std::string name;
  StainPattern pattern = StainPattern::kMembrane;
  bool immune = true;  // whether a cell that carries it is `immune`
  bool of_macrophages = false;
  std::string validated_on;  // by the built-in model; empty if on nothing

  // From `own`, or else from data/markers.csv, in any spelling.
  static std::optional<Marker> Find(const std::string& name, const MarkerDefinitions& own = {});
  // Throws, and says how to define it, if it is not known.
  static Marker Named(const std::string& name, const MarkerDefinitions& own = {});

  // As MarkerDefinitions has it.
  std::string Definition() const;
};

// The same for all spellings of one marker.
std::string MarkerKey(const std::string& name);

}  // namespace cdscore
