#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/result_kind.h"
#include "cdscore/spatial/score_settings.h"

namespace cdscore {

// The method that measures area by dab on IHC and by unet on H&E.
inline constexpr const char* kAreaMethodByStain = "stain";

// All of a method that decides a result: its settings, its models and the version of its figures.
class MethodIdentity {
 public:
  // `settings` is the record of ModelSettings, and `area_settings` that of AreaSettings. `name` is
  // one of the methods' table.
  MethodIdentity(ResultKind kind, const std::string& name, Json settings,
                 const std::string& precision, const std::vector<std::string>& model_hashes,
                 const Json& area_settings = {});
  MethodIdentity() = default;
  // As a cohort has stored it, perhaps under an earlier release.
  explicit MethodIdentity(Json record) : record_(std::move(record)) {}

  const Json& Record() const { return record_; }

  ResultKind Kind() const;
  std::string Name() const;
  int ResultsVersion() const;
  std::string Precision() const;
  std::vector<std::string> ModelHashes() const;
  // For Options::Apply(). It has no keys unless the kind is area.
  Json AreaConfig() const;

  // Cells are found in one step and scored in another, so new outlines do not cost the cells.
  bool ScoresApart() const { return Kind() == ResultKind::kCells; }

 private:
  Json record_;
};

// All that decides one slide's result, and so the one source of its identity.
struct Provenance {
  MethodIdentity method;
  std::string slide_fingerprint;
  std::string outline_fingerprint;  // empty if there are no outlines
  std::optional<int> scene;
  std::optional<Mpp> mpp;  // if one was given
  std::string marker;
  std::string own_marker_definition;  // empty unless the user gave one
  bool only_regions = false;
  ScoreSettings scoring;

  // For a ResultFolder, and its digest.
  Json SummaryInputs() const;
};

// The same for the scores of the cells that `cells_digest` stands for.
Json ScoreInputs(const std::string& cells_digest, const std::string& outline_fingerprint,
                 const ScoreSettings& settings);

std::string OutlineFingerprint(const std::optional<fs::path>& regions);

}  // namespace cdscore
