#include "cdscore/batch/slide_state.h"

#include <array>

#include "cdscore/core/text.h"
#include "cdscore/io/table.h"

namespace cdscore {
namespace {

std::string AllWarnings(const SlideState& state) {
  std::vector<std::string> warnings;
  for (const Json& reason : At(state.summary, "/held")) {
    if (state.status == SlideStatus::kDone) warnings.push_back("Accepted: " + Display(reason));
  }
  for (const Json* record : {&state.summary, &state.scores}) {
    for (const Json& warning : At(*record, "/warnings")) warnings.push_back(Display(warning));
  }
  return Join(warnings, " ");
}

Json Describe(const CohortRow& row, const SlideState& state, const Measure& measure) {
  const Json& tissue = At(state.scores, "/regions/tissue");
  Json json = {{"slide", row.slide_text},
               {"patient", row.patient},
               {"marker", row.marker},
               {"status", Name(state.status)},
               {"error", state.error},
               {"stain", At(state.summary, "/stain")},
               {"mpp", At(state.summary, "/mpp")},
               {"tissue_area_mm2", At(tissue, "/area_mm2")}};
  const auto figure = [](const Json& region, const std::string& name) {
    return At(region, "/" + name);
  };
  const bool counts_cells = &measure == &kCellDensity;
  for (const char* name : counts_cells ? std::vector{"immune", "tumor", "other", measure.ratio}
                                       : std::vector{measure.amount, measure.area, measure.ratio})
    json[name] = figure(tissue, name);
  for (const std::string region : {"tumor", "core", "margin"}) {
    const Json& figures = At(state.scores, "/regions/" + region);
    json[region + "_" + measure.amount] = figure(figures, measure.amount);
    json[region + "_" + measure.area] = figure(figures, measure.area);
    json[region + "_" + measure.short_ratio] = figure(figures, measure.ratio);
  }
  if (!counts_cells) json["method"] = At(state.summary, "/method");
  json.update({{"artefact_area_mm2", At(state.summary, "/artefact_area_mm2")},
               {"dab_optical_density", At(state.summary, "/optical_density/dab")},
               {"warnings", AllWarnings(state)},
               {"model", At(state.summary, "/model/name")},
               {"model_sha256", At(state.summary, "/model/sha256")},
               {"folder", row.exclude.empty() ? row.name : ""}});
  return json;
}

}  // namespace

std::string Name(SlideStatus status) {
  static constexpr std::array kNames = {"done", "failed", "pending", "held", "excluded"};
  return kNames.at(static_cast<size_t>(status));
}

Table SlideTable(const Manifest& manifest, const std::vector<SlideState>& states,
                 const Measure& measure) {
  Table table;
  const Json own = Describe({}, {}, measure);
  for (const auto& [name, value] : own.items()) table.columns.push_back(name);
  for (const std::string& name : manifest.extra_columns)
    table.columns.push_back(own.contains(Lower(name)) ? "manifest_" + name : name);
  for (size_t i = 0; i < states.size(); ++i) {
    std::vector<Json>& row = table.rows.emplace_back();
    for (Json& value : Describe(manifest.rows[i], states[i], measure))
      row.push_back(std::move(value));
    std::ranges::copy(manifest.rows[i].extras, back_inserter(row));
  }
  return table;
}

}  // namespace cdscore
