#include "cdscore/result/provenance.h"

#include "cdscore/core/version.h"
#include "cdscore/io/codecs.h"

namespace cdscore {

// Finished cohorts hold digests of these records, so no key may change its name or its place.

MethodIdentity::MethodIdentity(ResultKind kind, const std::string& name, Json settings,
                               const std::string& precision,
                               const std::vector<std::string>& model_hashes,
                               const Json& area_settings)
    : record_(std::move(settings)) {
  record_["results_version"] = kResultsVersion;
  record_["precision"] = precision;
  record_["model"] = model_hashes;
  if (kind == ResultKind::kNodes) record_["method"] = name;
  if (kind != ResultKind::kArea) return;
  record_["method"] = {{"method", name == kAreaMethodByStain ? Json() : Json(name)}};
  record_["method"].update(area_settings);
}

ResultKind MethodIdentity::Kind() const {
  const Json& method = At(record_, "/method");
  if (method.is_null()) return ResultKind::kCells;
  return method.is_object() ? ResultKind::kArea : ResultKind::kNodes;
}

std::string MethodIdentity::Name() const {
  if (Kind() == ResultKind::kCells) return "detect";
  if (Kind() == ResultKind::kNodes) return TextAt(record_, "/method");
  const std::string name = TextAt(record_, "/method/method");
  return name.empty() ? kAreaMethodByStain : name;
}

int MethodIdentity::ResultsVersion() const {
  return static_cast<int>(NumberAt(record_, "/results_version").value_or(1));
}

std::string MethodIdentity::Precision() const { return TextAt(record_, "/precision"); }

std::vector<std::string> MethodIdentity::ModelHashes() const {
  std::vector<std::string> hashes;
  for (const Json& hash : At(record_, "/model")) hashes.push_back(TextAt(hash, ""));
  return hashes;
}

Json MethodIdentity::AreaConfig() const {
  if (Kind() != ResultKind::kArea) return Json::object();
  Json config = record_.at("method");
  config.erase("method");
  return config;
}

Json Provenance::SummaryInputs() const {
  const bool uses_outlines = only_regions || !method.ScoresApart();
  const Json outlines = uses_outlines ? ScoreInputs("", outline_fingerprint, scoring) : Json();
  const Json scan = scene > 1 ? Json{slide_fingerprint, OrNull(scene)} : Json(slide_fingerprint);
  return {scan,
          Field<std::optional<Mpp>>::Write(mpp),
          marker + own_marker_definition,
          method.Record(),
          scoring.excluded_pieces,
          outlines};
}

Json ScoreInputs(const std::string& cells_digest, const std::string& outline_fingerprint,
                 const ScoreSettings& settings) {
  Json record = RecordOf(settings);
  for (const char* later_key : {"phenotype", "positive_od", "positive_in"}) {
    if (record.at(later_key).empty()) record.erase(later_key);
  }
  return {cells_digest, outline_fingerprint, record};
}

std::string OutlineFingerprint(const std::optional<fs::path>& regions) {
  return regions ? Fingerprint(*regions) : "";
}

}  // namespace cdscore
