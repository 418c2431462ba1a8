#include "cdscore/analysis/methods.h"

#include <algorithm>

#include "cdscore/core/format.h"

namespace cdscore {

std::span<const MethodEntry> Methods() {
  using enum ResultKind;
  static constexpr auto kEntries = std::to_array<MethodEntry>({
      {"detect", kCells, {0.3, 0.25}, &AnalysisSettings::DeclareForCells, MakeCellMethod},
      {kAreaMethodByStain, kArea, {0.3, 0.25}, &AnalysisSettings::DeclareForArea, MakeAreaMethod},
      {"entropy", kArea, {0.3, 0.25}, &AnalysisSettings::DeclareForArea, MakeAreaMethod},
      {"dab", kArea, {0.3, 0.25}, &AnalysisSettings::DeclareForArea, MakeAreaMethod},
      {"unet", kArea, {0.3, 0.25}, &AnalysisSettings::DeclareForArea, MakeAreaMethod},
      {"nodes", kNodes, {2, 0}, &AnalysisSettings::DeclareForNodes, MakeNodeMethod},
  });
  return kEntries;
}

std::vector<std::string> AreaMethodNames() {
  std::vector<std::string> names;
  for (const MethodEntry& entry : Methods()) {
    if (entry.kind == ResultKind::kArea) names.emplace_back(entry.name);
  }
  std::erase(names, kAreaMethodByStain);
  return names;
}

const MethodEntry& MethodOf(const AnalysisSettings& settings) {
  const std::string name = settings.method.value_or(Methods()[0].name);
  const auto found = std::ranges::find(Methods(), name, &MethodEntry::name);
  if (found == Methods().end())
    throw Error(Format("the method {} is not known; upgrade cdscore", Quoted(name)));
  return *found;
}

std::unique_ptr<SlideMethod> MakeMethod(const AnalysisSettings& settings) {
  const MethodEntry& entry = MethodOf(settings);
  const Mpp coarsest = CoarsestMppFor(entry.kind);
  if (settings.mpp && !IsScorable({*settings.mpp}, coarsest))
    throw UsageError(
        Format("mpp: '{}' is outside {}", FormatNumber(*settings.mpp, 6), RangeUpTo(coarsest)));
  return entry.make(settings);
}

Json RecordForMethod(AnalysisSettings settings) {
  Options options;
  (settings.*MethodOf(settings).declare)(options);
  if (settings.method == kAreaMethodByStain) settings.method.reset();
  return options.Record();
}

}  // namespace cdscore
