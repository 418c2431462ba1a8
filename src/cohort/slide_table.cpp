#include "cdscore/cohort/slide_table.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <variant>

namespace cdscore {
namespace {

std::string AllWarnings(const SlideState& state) {
  std::vector<std::string> warnings;
  for (const std::string& reason : state.summary.held) {
    if (state.status == SlideStatus::kDone) warnings.push_back("Accepted: " + reason);
  }
  std::ranges::copy(state.Warnings(), back_inserter(warnings));
  return Join(warnings, " ");
}

Json RegionColumns(const SlideState& state, const Measure& measure) {
  const StandardRegions& regions = state.scores.regions;
  const Json tissue =
      measure.Columns(state.HasResult() ? std::optional(regions.tissue) : std::nullopt);
  Json columns;
  for (const auto& [name, value] : tissue.items())
    columns[name == "area_mm2" ? "tissue_area_mm2" : name] = value;
  for (const auto& [name, totals] : {std::pair("tumor_", regions.tumor),
                                     {"core_", regions.core},
                                     {"margin_", regions.margin},
                                     {"inner_margin_", regions.inner_margin},
                                     {"outer_margin_", regions.outer_margin},
                                     {"intraepithelial_", regions.intraepithelial},
                                     {"stromal_", regions.stromal}}) {
    columns[name + measure.amount] = measure.AmountOf(totals);
    columns[name + measure.area] = totals ? Json(measure.AreaOf(*totals)) : Json();
    columns[name + measure.short_ratio] = OrNull(measure.RatioOf(totals));
    for (const Measure& further : measure.Further()) {
      columns[name + further.amount] = further.AmountOf(totals);
      columns[name + further.ratio] = OrNull(further.RatioOf(totals));
    }
  }
  return columns;
}

Json RowOf(const CohortRow& row, const SlideState& state, const Measure& measure) {
  const SlideSummary& summary = state.summary;
  const auto if_known = [&](const Json& value) { return state.HasResult() ? value : Json(); };
  Json json = {{"slide", row.slide_text},
               {"patient", row.patient},
               {"marker", row.marker},
               {"status", Name(state.status)},
               {"error", state.error},
               {"stain", summary.stain ? Json(Name(*summary.stain)) : Json()},
               {"mpp", if_known(summary.slide.mpp.value)}};
  json.update(RegionColumns(state, measure));
  const AreaFigures* area = std::get_if<AreaFigures>(&summary.figures);
  if (measure.counted) {
    json["positive_percent"] = OrNull(state.scores.regions.tissue.StainOfAll().Percent());
    json["positive_area_mm2"] = OrNull(summary.OfCells().positive_area_mm2);
  }
  if (!measure.counted) json["method"] = area != nullptr ? Json(area->method) : Json();
  json.update(
      {{"artefact_area_mm2", if_known(summary.tissue.ArtefactMm2())},
       {"dab_optical_density", area != nullptr ? Json() : OrNull(summary.OfCells().dab_density)},
       {"warnings", AllWarnings(state)},
       {"model", summary.model ? Json(summary.model->name) : Json()},
       {"model_sha256", summary.model ? Json(summary.model->sha256) : Json()},
       {"folder", row.exclude.empty() ? row.name : ""}});
  return json;
}

}  // namespace

Table SlideTable(const Manifest& manifest, const std::vector<SlideState>& states,
                 const Measure& measure) {
  std::vector<Json> rows(states.size());
  tbb::parallel_for(size_t{0}, rows.size(), [&](size_t i) {
    rows[i] = RowOf(manifest.rows[i], states[i], measure);
    AddManifestColumns(rows[i], manifest.ExtrasOf(manifest.rows[i]));
  });
  return TableOf(rows);
}

}  // namespace cdscore
