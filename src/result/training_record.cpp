#include "cdscore/result/training_record.h"

namespace cdscore {

Json ValidationRecord(const Validation& validation) {
  Json record = Json::object();
  for (const auto& [source, figures] : validation) {
    record[source] = Json::object();
    for (const NamedFigure& figure : figures) record[source][figure.name] = OrNull(figure.value);
  }
  return record;
}

Json HistoryRecord(const std::vector<Epoch>& history) {
  Json record = Json::array();
  for (const Epoch& epoch : history) {
    record.push_back({{"step", epoch.step},
                      {"loss", OrNull(epoch.loss)},
                      {"thresholds", epoch.thresholds},
                      {"validation", ValidationRecord(epoch.validation)}});
  }
  return record;
}

std::vector<Epoch> ParseHistory(std::string_view text, const fs::path& file) {
  std::vector<Epoch> history;
  for (const Json& entry : ParseJson(text, file)) {
    Epoch epoch{entry.at("step"), NumberAt(entry, "/loss"), entry.at("thresholds")};
    for (const auto& [source, figures] : entry.at("validation").items()) {
      NamedFigures& named = epoch.validation.emplace_back(source).figures;
      for (const auto& [name, value] : figures.items())
        named.push_back({name, value.get<double>()});
    }
    history.push_back(epoch);
  }
  return history;
}

Json ScorerSearch::ToJson() const {
  Json record = {{"candidates", candidates}, {"nodes", nodes}};
  for (const auto& [features, auc] : elimination)
    record["elimination"].push_back({{"features", features}, {"auc", auc}});
  for (const auto& [name, value] : best) record["best"][name] = value;
  record.update(cdscore::ToJson(scorer));
  record["band_slides"] = {{"real", band_slides.real},
                           {"composed", band_slides.composed},
                           {"from_training_tissue", band_slides.from_training_tissue},
                           {"auc", OrNull(band_slides.auc)}};
  return record;
}

}  // namespace cdscore
