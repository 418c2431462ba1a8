#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/nn/model_files.h"

namespace cdscore {

// Of a node model's trees.
struct NodeScorerRecord {
  double min_area_mm2 = 0;
  std::pair<double, double> uncertain;
  std::vector<std::pair<std::string, double>> feature_importance;

  bool operator==(const NodeScorerRecord&) const = default;
};

// What a result says of its model.
struct ModelRecord {
  std::string name;
  std::string sha256;
  std::map<std::string, double> thresholds;
  std::vector<ModelRecord> members;  // of an ensemble
  std::string precision;             // empty for a member, and for a model that has not run
  std::optional<NodeScorerRecord> scorer;

  static ModelRecord Of(const LoadedModel& loaded);
  // Of one model, or of an ensemble.
  static ModelRecord OfAll(const std::vector<ModelRecord>& members);
  static ModelRecord FromJson(const Json& json);

  Json ToJson() const;
  bool operator==(const ModelRecord&) const = default;
};

Json ToJson(const NodeScorerRecord& scorer);

// What `info` prints of a model, by key.
Json DescribeModel(const ModelName& name);

}  // namespace cdscore
