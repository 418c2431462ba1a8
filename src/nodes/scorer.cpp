#include "cdscore/nodes/scorer.h"

#include <algorithm>

namespace cdscore {

cv::Mat_<float> ToRows(const std::vector<Features>& features,
                       const std::vector<ScaledFeature>& columns) {
  cv::Mat_<float> rows(static_cast<int>(features.size()), static_cast<int>(columns.size()));
  for (int row = 0; row < rows.rows; ++row) {
    std::ranges::transform(columns, rows[row], [&](const ScaledFeature& column) {
      return cv::saturate_cast<float>((features[row].at(column.index) - column.mean) /
                                      column.deviation);
    });
  }
  return rows;
}

NodeScorer NodeScorer::Parse(const std::string& text) {
  const Json json = ParseJson(text, "its node scorer");
  const auto number = [](const Json& within, const char* pointer, double low, double high) {
    const std::optional<double> value = NumberAt(within, pointer);
    if (!value || *value < low || *value > high) throw Error("its node scorer is damaged");
    return *value;
  };
  std::vector<ScaledFeature> columns;
  for (const Json& feature : At(json, "/features")) {
    const auto known = std::ranges::find(kFeatureNames, TextAt(feature, "/name"));
    if (known == kFeatureNames.end())
      throw Error("its node scorer has a feature that is not known");
    columns.push_back({static_cast<size_t>(known - kFeatureNames.begin()),
                       number(feature, "/mean", -1e12, 1e12),
                       number(feature, "/deviation", 1e-12, 1e12)});
  }
  const double low = number(json, "/uncertain/0", 0, 1);
  return {number(json, "/min_area_mm2", 0, 1e6),
          columns,
          {TextAt(json, "/xgboost"), static_cast<int>(columns.size())},
          {low, number(json, "/uncertain/1", low, 1)}};
}

std::string NodeScorer::Serialize() const {
  Json json = {{"min_area_mm2", min_mm2}, {"uncertain", uncertain}, {"xgboost", booster.ToJson()}};
  for (const ScaledFeature& column : columns)
    json["features"].push_back({{"name", kFeatureNames.at(column.index)},
                                {"mean", column.mean},
                                {"deviation", column.deviation}});
  return Dump(json, -1);
}

NodeScorerRecord NodeScorer::Describe() const {
  NodeScorerRecord record{min_mm2, uncertain};
  const std::vector<double> importance = booster.Importance();
  for (size_t i = 0; i < columns.size(); ++i)
    record.feature_importance.emplace_back(kFeatureNames.at(columns[i].index), importance[i]);
  return record;
}

NodeVerdict NodeScorer::Verdict(double slide_score) const {
  if (slide_score <= uncertain.first) return NodeVerdict::kNone;
  return slide_score < uncertain.second ? NodeVerdict::kUncertain : NodeVerdict::kNode;
}

}  // namespace cdscore
