#include "cdscore/cohort/cross_checks.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "cdscore/io/codecs.h"
#include "cdscore/io/table.h"

namespace cdscore {
namespace {

// `keys` has for each row what must not serve two patients, or "".
void FlagShared(const Manifest& manifest, const std::vector<std::string>& keys, const char* what,
                std::vector<SlideState>& states) {
  std::map<std::string, std::set<std::string>> patients;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!keys[i].empty()) patients[keys[i]].insert(manifest.rows[i].patient);
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::set<std::string>& served = patients[keys[i]];
    if (served.size() < 2) continue;
    const std::string& other = *std::ranges::find_if(
        served, [&](const std::string& name) { return name != manifest.rows[i].patient; });
    states[i].flags.push_back(Format("The same {} also serves patient {}.", what, other));
  }
}

// CD8 cells are among the CD3 cells. Sections differ, and few cells prove nothing.
void FlagCd8AboveCd3(const Manifest& manifest, std::vector<SlideState>& states) {
  constexpr double kWellAbove = 1.5;
  constexpr int kMinCells = 30;
  // Within the tumor if it is outlined, and in all tissue.
  using Pools = std::array<RegionTotals, 2>;
  std::map<std::pair<std::string, std::string>, Pools> pools;
  for (size_t i = 0; i < states.size(); ++i) {
    if (!states[i].HasResult()) continue;
    const StandardRegions& regions = states[i].scores.regions;
    Pools& pool = pools[{manifest.rows[i].patient, MarkerKey(manifest.rows[i].marker)}];
    pool[0] += regions.tumor.value_or(RegionTotals());
    pool[1] += regions.tissue;
  }
  for (size_t i = 0; i < states.size(); ++i) {
    const CohortRow& row = manifest.rows[i];
    if (MarkerKey(row.marker) != "cd8" || !states[i].HasResult() ||
        states[i].summary.Kind() == ResultKind::kNodes)
      continue;
    const Measure measure = states[i].summary.ScoredMeasure();
    for (size_t region = 0; region < 2; ++region) {
      const RegionTotals& cd8 = pools[{row.patient, "cd8"}][region];
      const Figure density = measure.RatioOf(cd8);
      const Figure cd3 = measure.RatioOf(pools[{row.patient, "cd3"}][region]);
      if (!density || !cd3 || *density <= kWellAbove * *cd3 ||
          (measure.counted && cd8.Count(*measure.counted) < kMinCells))
        continue;
      states[i].flags.push_back(
          Format("CD8 is well above the patient's CD3 ({} against {}{}); are they swapped?",
                 Display(*density), Display(*cd3), measure.unit));
      break;
    }
  }
}

}  // namespace

void FlagMixUps(const Manifest& manifest, std::vector<SlideState>& states) {
  std::vector<std::string> scans(states.size());
  std::vector<std::string> outlines(states.size());
  tbb::parallel_for(size_t{0}, states.size(), [&](size_t i) {
    const CohortRow& row = manifest.rows[i];
    if (!states[i].HasResult()) return;
    const SlideSummary& summary = states[i].summary;
    if (!summary.slide_fingerprint.empty())
      scans[i] = Format("{} {}", summary.slide_fingerprint, row.scene.value_or(1));
    if (row.regions && fs::exists(*row.regions)) outlines[i] = Fingerprint(*row.regions);
    if (row.IsMarkedHe() && summary.stain == Stain::kIhc && summary.Kind() != ResultKind::kNodes)
      states[i].flags.emplace_back("The marker is HE, but the slide looks like IHC.");
  });
  FlagShared(manifest, scans, "scan", states);
  FlagShared(manifest, outlines, "outline", states);
  FlagCd8AboveCd3(manifest, states);
}

}  // namespace cdscore
