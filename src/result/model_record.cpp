#include "cdscore/result/model_record.h"

#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"

namespace cdscore {

ModelRecord ModelRecord::Of(const LoadedModel& loaded) {
  return {loaded.model.name, loaded.sha256, loaded.model.NamedThresholds()};
}

ModelRecord ModelRecord::OfAll(const std::vector<ModelRecord>& members) {
  if (members.size() == 1) return members[0];
  std::vector<std::string> names;
  std::string hashes;
  for (const ModelRecord& member : members) {
    names.push_back(member.name);
    hashes += member.sha256;
  }
  return {.name = Join(names, " + "), .sha256 = Sha256(hashes), .members = members};
}

ModelRecord ModelRecord::FromJson(const Json& json) {
  ModelRecord record{.name = json.at("name"),
                     .sha256 = json.at("sha256"),
                     .precision = TextAt(json, "/precision")};
  if (json.contains("thresholds")) json.at("thresholds").get_to(record.thresholds);
  for (const Json& member : At(json, "/members")) record.members.push_back(FromJson(member));
  if (!json.contains("uncertain")) return record;
  NodeScorerRecord scorer{json.at("min_area_mm2"), json.at("uncertain")};
  for (const auto& [feature, share] : At(json, "/feature_importance").items())
    scorer.feature_importance.emplace_back(feature, share);
  record.scorer = scorer;
  return record;
}

Json ModelRecord::ToJson() const {
  Json json = {{"name", name}, {"sha256", sha256}};
  if (!thresholds.empty()) json["thresholds"] = thresholds;
  for (const ModelRecord& member : members) json["members"].push_back(member.ToJson());
  if (!precision.empty()) json["precision"] = precision;
  if (scorer) json.update(cdscore::ToJson(*scorer));
  return json;
}

Json ToJson(const NodeScorerRecord& scorer) {
  Json json = {{"min_area_mm2", scorer.min_area_mm2}, {"uncertain", scorer.uncertain}};
  for (const auto& [feature, share] : scorer.feature_importance)
    json["feature_importance"][feature] = share;
  return json;
}

Json DescribeModel(const ModelName& name) {
  const LoadedModel loaded = LoadModel(name);
  const Model& model = loaded.model;
  const bool finds_nodes = model.Purpose() == ResultKind::kNodes;
  Json json = ModelRecord::Of(loaded).ToJson();
  json.update(
      {{"architecture", model.architecture},
       {"classes", finds_nodes ? std::vector<std::string>{"node"} : model.Classes().Names()},
       {"stain", Name(model.stain)},
       {"mpp", model.mpp.value},
       {"provenance", ParseJson(model.provenance, name.text)}});
  // Every overview is scaled to one size, and the trees do the judging.
  if (finds_nodes) {
    json.erase("mpp");
    json.erase("thresholds");
  }
  if (const BuiltinModel* builtin = FindBuiltinModel(name.text)) json["card"] = builtin->card;
  return json;
}

}  // namespace cdscore
