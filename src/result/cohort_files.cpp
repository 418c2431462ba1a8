#include "cdscore/result/cohort_files.h"

#include <algorithm>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/result/file_names.h"

namespace cdscore {
namespace {

bool AgreeWhereBothSay(const Json& a, const Json& b) {
  const auto items = a.items();
  return std::all_of(items.begin(), items.end(), [&](const auto& item) {
    return !b.contains(item.key()) || b.at(item.key()) == item.value();
  });
}

}  // namespace

std::optional<StoredCohort> StoredCohort::Read(const fs::path& folder) {
  const fs::path path = folder / kCohortFile;
  if (!fs::exists(path)) return std::nullopt;
  const Json content = ParseJson(ReadText(path), path);
  if (!content.contains("format_version") || !content.contains("finder"))
    throw Error(path, "is where a cohort keeps its settings; rename it, or choose another --out");
  const Json record = ReadRecord(path);
  return StoredCohort{record.value("cdscore", "0.2.0 or earlier"),
                      MethodIdentity(record.at("finder")), At(record, "/config")};
}

void StoredCohort::Write(const fs::path& folder) const {
  fs::create_directories(folder);
  ReplaceFile(folder / kCohortFile, Dump({{"format_version", kFormatVersion},
                                          {"cdscore", version},
                                          {"finder", method.Record()},
                                          {"config", config}}));
}

std::optional<SlideNote> SlideNote::Read(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  try {
    const Json record = ReadRecord(path);
    SlideNote note{.slide = TextAt(record, "/slide"),
                   .fingerprint = TextAt(record, "/fingerprint"),
                   .failed_at = TextAt(record, "/failed_at"),
                   .error = TextAt(record, "/error"),
                   .foreign = At(record, "/foreign") == true};
    if (const Json& stamp = At(record, "/stamp"); !stamp.is_null())
      note.stamp = {stamp.at(0), stamp.at(1)};
    return note;
  } catch (const Error&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void SlideNote::Write(const fs::path& path) const {
  Json record = {{"format_version", kFormatVersion},
                 {"slide", slide},
                 {"stamp", OrNull(stamp)},
                 {"fingerprint", fingerprint}};
  if (!failed_at.empty())
    record.update({{"failed_at", failed_at}, {"error", error}, {"foreign", foreign}});
  ReplaceFile(path, Dump(record));
}

Json CohortMethod::ToJson() const {
  return {{"results_version", identity.ResultsVersion()},
          {"models", identity.ModelHashes()},
          {"artefacts", artefacts},
          {"only_regions", only_regions},
          {"margin_um", margin.width.value},
          {"host_depth_um", margin.host_depth.value},
          {"stain_method", At(identity.Record(), "/method")},
          {"stains", stains},
          {"min_area_mm2", min_area_mm2}};
}

std::string ReferenceText(const CohortMethod& method, const Distribution& densities) {
  return Dump({{"format_version", kFormatVersion},
               {"method", method.ToJson()},
               {"densities_per_mm2", densities}});
}

Distribution ReadReference(const fs::path& path, const CohortMethod& cohort_method,
                           const Distribution& own, const std::vector<std::string>& score_markers) {
  const Json method = cohort_method.ToJson();
  const Json record = ReadRecord(path);
  const Json& saved = At(record, "/densities_per_mm2");
  if (!saved.is_object())
    throw Error(path,
                "is not a reference distribution; give the reference.json of a merged cohort");
  // The first references state neither their version, nor their stains or what was analysed.
  Json saved_method = {{"results_version", 1},
                       {"stains", method.at("stains")},
                       {"only_regions", method.at("only_regions")}};
  if (At(record, "/method").is_object()) saved_method.update(record.at("method"));
  for (const auto& [key, value] : method.items()) {
    const Json& theirs = At(saved_method, "/" + key);
    if (key == "stains" ? AgreeWhereBothSay(theirs, value) : theirs == value) continue;
    throw Error(path, Format("was made with other {}, so its densities are not comparable; "
                             "run both cohorts alike, with one version of cdscore",
                             key));
  }
  Distribution reference;
  std::vector<std::string> saved_markers;
  for (const auto& [marker, regions] : saved.items()) {
    saved_markers.push_back(marker);
    const auto same = std::ranges::find_if(
        own, [&](const auto& entry) { return MarkerKey(entry.first) == MarkerKey(marker); });
    if (same == own.end()) continue;
    for (const auto& [region, unused] : same->second) {
      std::vector<double>& values = reference[same->first][region];
      if (!regions.contains(region)) continue;
      for (const Json& value : regions.at(region)) {
        if (!value.is_number()) throw Error(path, "is damaged; copy it again");
        values.push_back(value);
      }
      std::ranges::sort(values);
    }
  }
  if (!std::ranges::all_of(score_markers,
                           [&](const std::string& marker) { return reference.contains(marker); })) {
    throw Error(path, Format("has the markers {}, and this cohort's score needs {}",
                             Join(saved_markers), Join(score_markers)));
  }
  return reference;
}

}  // namespace cdscore
