#include "cdscore/metrics/node_figures.h"

#include <map>

namespace cdscore {
namespace {

std::map<std::string, BinaryTable> Calls(const NodeOutcomes& outcomes) {
  std::map<std::string, BinaryTable> tables;
  for (const NodeOutcome* slide : outcomes) {
    tables["scored"].Count(slide->has_node, slide->score >= 0.5);
    tables["flagged"].Count(slide->has_node,
                            slide->verdict == "node" || slide->verdict == "uncertain");
    tables["conventional"].Count(slide->has_node, slide->conventional);
  }
  return tables;
}

Json Calibration(const NodeOutcomes& outcomes) {
  std::map<int, std::array<std::vector<double>, 2>> bins;
  for (const NodeOutcome* slide : outcomes) {
    auto& [scores, truths] = bins[std::min(static_cast<int>(10 * slide->score), 9)];
    scores.push_back(slide->score);
    truths.push_back(slide->has_node ? 1 : 0);
  }
  Json calibration;
  for (const auto& [number, bin] : bins)
    calibration.push_back({{"mean_score", OrNull(Mean(bin[0]))},
                           {"share_with_node", OrNull(Mean(bin[1]))},
                           {"slides", bin[0].size()}});
  return calibration;
}

Json ByPatient(const NodeOutcomes& outcomes) {
  std::map<std::string, NodeOutcomes> patients;
  for (const NodeOutcome* slide : outcomes) patients[slide->patient].push_back(slide);
  Json json;
  std::vector<double> sensitivities;
  std::vector<double> accuracies;
  for (const auto& [name, slides] : patients) {
    const BinaryTable table = Calls(slides).at("scored");
    json["patients"].push_back({{"name", name},
                                {"slides", slides.size()},
                                {"sensitivity", OrNull(table.Recall())},
                                {"balanced_accuracy", OrNull(table.BalancedAccuracy())}});
    if (const Figure figure = table.Recall()) sensitivities.push_back(*figure);
    if (const Figure figure = table.BalancedAccuracy()) accuracies.push_back(*figure);
  }
  json.update({{"mean_sensitivity", OrNull(Mean(sensitivities))},
               {"mean_balanced_accuracy", OrNull(Mean(accuracies))}});
  return json;
}

}  // namespace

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

NamedFigures NodeFigures(const NodeOutcomes& outcomes, const std::vector<double>& quartiles) {
  NamedFigures figures = {{"/auc", AreaUnderRoc(ScoredCases(outcomes))}};
  for (const auto& [name, table] : Calls(outcomes)) {
    figures.insert(figures.end(), {{"/" + name + "/balanced_accuracy", table.BalancedAccuracy()},
                                   {"/" + name + "/sensitivity", table.Recall()},
                                   {"/" + name + "/specificity", table.Specificity()},
                                   {"/" + name + "/f1", table.F1()}});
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
                 {{"/dice/per_image", Mean(per_image)}, {"/dice/per_node", Mean(per_node)}});
  for (size_t i = 0; i < by_size.size(); ++i)
    figures.emplace_back("/dice/size_quartile_" + std::to_string(i + 1), Mean(by_size.at(i)));
  return figures;
}

Json NodeTables(const NodeOutcomes& outcomes) {
  Json json;
  for (const auto& [name, table] : Calls(outcomes))
    json[name] = {{"tp", table.tp}, {"fp", table.fp}, {"tn", table.tn}, {"fn", table.fn}};
  for (const bool has_node : {true, false}) {
    for (const char* verdict : {"node", "uncertain", "none", "ihc", "blank"}) {
      json["verdicts"][has_node ? "with_node" : "without"][verdict] =
          std::ranges::count_if(outcomes, [&](const NodeOutcome* slide) {
            return slide->has_node == has_node && slide->verdict == verdict;
          });
    }
  }
  json.update({{"calibration", Calibration(outcomes)}, {"per_patient", ByPatient(outcomes)}});
  return json;
}

}  // namespace cdscore
