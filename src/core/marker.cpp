#include "cdscore/core/marker.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "cdscore/core/cell_table.h"
#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the file decides the size.
constexpr unsigned char kMarkerTable[] = {
#embed "../../data/markers.csv"
};

constexpr std::array kPatternNames = {"membrane", "nuclear", "cytoplasmic"};

Marker Defined(const std::string& name, const std::string& definition) {
  const std::vector<std::string> words = Split(NameKey(definition), ',');
  const auto* pattern = std::ranges::find(kPatternNames, words.empty() ? "" : words[0]);
  const std::string cells = words.size() == 2 ? words[1] : "";
  if (pattern == kPatternNames.end() ||
      (cells != "immune" && cells != "macrophage" && cells != "other"))
    throw UsageError(
        Format("define_marker: {} is not membrane, nuclear or cytoplasmic, a comma, and immune, "
               "macrophage or other",
               Quoted(definition)));
  return {name, static_cast<StainPattern>(pattern - kPatternNames.begin()), cells != "other",
          cells == "macrophage"};
}

// People write CD8+ for the marker too.
std::string SpellingKey(const std::string& name) {
  std::string key = NameKey(name);
  if (key.ends_with('+')) key.pop_back();
  return key;
}

const std::map<std::string, Marker>& BuiltInMarkers() {
  static const std::map<std::string, Marker> kBySpelling = [] {
    std::map<std::string, Marker> markers;
    const std::vector<std::string> lines =
        Split(std::string(std::begin(kMarkerTable), std::end(kMarkerTable) - 1), '\n');
    for (const std::string& line : lines | std::views::drop(1)) {
      const std::vector<std::string> fields = Split(line, ',');
      Marker marker = Defined(fields.at(0), fields.at(2) + "," + fields.at(3));
      marker.validated_on = fields.at(4);
      markers[SpellingKey(marker.name)] = marker;
      for (const std::string& spelling : Split(fields.at(1), ' '))
        markers[SpellingKey(spelling)] = marker;
    }
    return markers;
  }();
  return kBySpelling;
}

}  // namespace

std::optional<Marker> Marker::Find(const std::string& name, const MarkerDefinitions& own) {
  if (name.empty()) return Marker();
  for (const auto& [own_name, definition] : own) {
    if (MarkerKey(own_name) == MarkerKey(name)) return Defined(own_name, definition);
  }
  const auto found = BuiltInMarkers().find(SpellingKey(name));
  return found == BuiltInMarkers().end() ? std::nullopt : std::optional(found->second);
}

Marker Marker::Named(const std::string& name, const MarkerDefinitions& own) {
  if (const std::optional<Marker> marker = Find(name, own)) return *marker;
  throw Error(
      Format("the marker {} is not known; correct it, or define it as in --define-marker "
             "{}=membrane,immune (or nuclear or cytoplasmic; or macrophage or other)",
             Quoted(name), name));
}

std::string Marker::Definition() const {
  const char* cells = immune ? "immune" : "other";
  return Format("{},{}", kPatternNames.at(static_cast<size_t>(pattern)),
                of_macrophages ? "macrophage" : cells);
}

std::string MarkerKey(const std::string& name) {
  const auto found = BuiltInMarkers().find(SpellingKey(name));
  return SpellingKey(found == BuiltInMarkers().end() ? name : found->second.name);
}

}  // namespace cdscore
