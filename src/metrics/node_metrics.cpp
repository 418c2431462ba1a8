#include "cdscore/metrics/node_metrics.h"

#include <algorithm>
#include <array>

#include "cdscore/core/quantile.h"

namespace cdscore {

std::map<std::string, BinaryTable> Calls(const NodeOutcomes& outcomes) {
  std::map<std::string, BinaryTable> tables;
  for (const NodeOutcome* slide : outcomes) {
    tables["scored"].Count(slide->has_node, slide->score >= 0.5);
    tables["flagged"].Count(slide->has_node, slide->verdict == NodeVerdict::kNode ||
                                                 slide->verdict == NodeVerdict::kUncertain);
    tables["conventional"].Count(slide->has_node, slide->conventional);
  }
  return tables;
}

std::vector<CalibrationBin> Calibration(const NodeOutcomes& outcomes) {
  std::map<int, std::array<std::vector<double>, 2>> bins;
  for (const NodeOutcome* slide : outcomes) {
    auto& [scores, truths] = bins[std::min(static_cast<int>(10 * slide->score), 9)];
    scores.push_back(slide->score);
    truths.push_back(slide->has_node ? 1 : 0);
  }
  std::vector<CalibrationBin> calibration;
  for (const auto& [number, bin] : bins) {
    const auto& [scores, truths] = bin;
    calibration.push_back({Mean(scores).value_or(0), Mean(truths).value_or(0), scores.size()});
  }
  return calibration;
}

std::map<std::string, BinaryTable> CallsByPatient(const NodeOutcomes& outcomes) {
  std::map<std::string, BinaryTable> tables;
  for (const NodeOutcome* slide : outcomes) tables[slide->patient] += Calls({slide}).at("scored");
  return tables;
}

int64_t CountVerdicts(const NodeOutcomes& outcomes, bool has_node, NodeVerdict verdict) {
  return std::ranges::count_if(outcomes, [&](const NodeOutcome* slide) {
    return slide->has_node == has_node && slide->verdict == verdict;
  });
}

std::vector<ScoredCase> ScoredCases(const NodeOutcomes& outcomes) {
  std::vector<ScoredCase> cases;
  for (const NodeOutcome* slide : outcomes) cases.push_back({slide->score, slide->has_node});
  return cases;
}

std::vector<double> SizeQuartiles(const NodeOutcomes& outcomes) {
  std::vector<double> areas;
  for (const NodeOutcome* slide : outcomes) {
    for (const NodeOutcome::TrueNode& node : slide->nodes) areas.push_back(node.area_mm2);
  }
  std::vector<double> quartiles;
  for (const double share : {0.25, 0.5, 0.75}) {
    if (const Figure area = Quantile(areas, share)) quartiles.push_back(*area);
  }
  return quartiles;
}

NamedFigures NodeRates(const NodeOutcomes& outcomes, const std::vector<double>& quartiles) {
  NamedFigures figures = {{"auc", AreaUnderRoc(ScoredCases(outcomes))}};
  for (const auto& [name, table] : Calls(outcomes)) {
    figures.insert(figures.end(), {{name + ".balanced_accuracy", table.BalancedAccuracy()},
                                   {name + ".sensitivity", table.Recall()},
                                   {name + ".specificity", table.Specificity()},
                                   {name + ".f1", table.F1()}});
  }
  std::vector<double> per_image;
  std::vector<double> per_node;
  std::array<std::vector<double>, 4> by_size;
  for (const NodeOutcome* slide : outcomes) {
    if (const Figure dice = slide->dice) per_image.push_back(*dice);
    for (const auto [area_mm2, dice] : slide->nodes) {
      per_node.push_back(dice);
      by_size.at(std::ranges::lower_bound(quartiles, area_mm2) - quartiles.begin()).push_back(dice);
    }
  }
  figures.insert(figures.end(),
                 {{"dice.per_image", Mean(per_image)}, {"dice.per_node", Mean(per_node)}});
  for (size_t i = 0; i < by_size.size(); ++i)
    figures.emplace_back("dice.size_quartile_" + std::to_string(i + 1), Mean(by_size.at(i)));
  return figures;
}

}  // namespace cdscore
