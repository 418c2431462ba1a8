#include <numeric>

#include "cdscore/core/text.h"
#include "cdscore/dataset/zenodo.h"
#include "cdscore/workflow/evaluation_case.h"

#include <algorithm>

namespace cdscore {
namespace {

using Results = std::vector<CaseResult>;

std::map<std::string, Outcomes> AddUpBy(std::string DatasetEntry::* key,
                                        const std::vector<EvaluationCase>& cases,
                                        const Results& results) {
  std::map<std::string, Outcomes> sums;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!(cases[i].entry.*key).empty()) sums[cases[i].entry.*key] += results[i].outcomes;
  }
  return sums;
}

class CellEvaluator : public Evaluator {
 public:
  explicit CellEvaluator(const EvaluationSettings& settings) : settings_(settings) {
    if (settings.predicts) finder_.emplace(settings.finder);
  }

  Json Identity() const override { return finder_ ? finder_->Identity() : Json(); }

  Evaluation Run(EvaluationTask task) const override {
    const ComparisonSettings& comparison = settings_.comparison;
    CaseContext context{comparison, settings_.labels, finder_ ? &*finder_ : nullptr};
    if (comparison.frame.slide)
      context.frame = comparison.frame.Resolve({}, comparison.qupath_crop);
    Results results(task.cases.size());
    task.ForEachCase([&](size_t i) { results[i] = EvaluateCase(task.cases[i], context); });
    Outcomes pooled;
    for (const CaseResult& one : results) pooled += one.outcomes;
    const Json metrics = Metrics(task, results, pooled);
    const Table paper = PaperTable(metrics);
    return {metrics, EvaluationReport(metrics, pooled, WorstFields(task.cases, results)),
            BreakdownTable(metrics.at("per_image")),
            ToText(HeadlineTable(metrics)) + (paper.rows.empty() ? "" : "\n" + ToText(paper)) +
                "\n" + ProtocolText(task.protocol) + "\n"};
  }

 private:
  Json Metrics(EvaluationTask& task, const Results& results, const Outcomes& pooled) const {
    const std::vector<EvaluationCase>& cases = task.cases;
    const Completeness complete = settings_.labels.CompleteClasses();
    const auto named = [&](const std::string& name, const Outcomes& outcomes) {
      Json entry = {{"name", name}};
      entry.update(FiguresOf(outcomes, complete));
      return entry;
    };
    Json per_group;
    std::vector<Outcomes> groups;
    for (const auto& [name, outcomes] : AddUpBy(&DatasetEntry::group, cases, results))
      per_group.push_back(named(name, groups.emplace_back(outcomes)));
    task.protocol.update(
        {{"complete_classes", settings_.labels.complete}, {"model", results[0].model}});
    Json metrics = FiguresOf(pooled, complete);
    metrics.update({{"intervals", BootstrapIntervals(groups, complete)},
                    {"protocol", task.protocol},
                    {"per_group", per_group}});
    for (const auto& [name, outcomes] : AddUpBy(&DatasetEntry::stratum, cases, results)) {
      Json& entry = metrics["per_indication"].emplace_back(named(name, outcomes));
      const std::optional<PerClass<double>> published =
          task.is_zenodo ? PublishedAp(name) : std::nullopt;
      for (int i = 0; published && i < kClassCount; ++i)
        entry["paper_ap"][Name(kClasses[i])] = (*published)[i];
    }
    std::vector<std::string> unlike_the_paper;
    for (size_t i = 0; i < cases.size(); ++i) {
      const std::string& name = cases[i].entry.name;
      metrics["per_image"].push_back(named(name, results[i].outcomes));
      if (task.is_zenodo &&
          PublishedImmuneCount(name).value_or(results[i].true_immune) != results[i].true_immune)
        unlike_the_paper.push_back(name);
    }
    if (!unlike_the_paper.empty())
      task.warnings.push_back(Format("The CD3+ count differs from the paper's Table A.1 in {}.",
                                     Join(unlike_the_paper)));
    if (pooled.unscored)
      task.warnings.emplace_back("Not every prediction has a score, so there is no AP.");
    metrics["warnings"] = task.warnings;
    return metrics;
  }

  std::vector<ErrorField> WorstFields(const std::vector<EvaluationCase>& cases,
                                      const Results& results) const {
    constexpr size_t kShown = 6;
    std::vector<size_t> order(cases.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](size_t i) { return results[i].worst.errors; });
    std::vector<ErrorField> fields;
    for (const size_t i : order) {
      if (fields.size() == kShown || results[i].worst.errors == 0) break;
      Snapshot& snapshot = fields.emplace_back(results[i].worst).snapshot;
      const fs::path image = cases.size() == 1
                                 ? settings_.comparison.frame.slide.value_or(cases[i].entry.image)
                                 : cases[i].entry.image;
      if (!image.empty()) snapshot = Snapshot::Of(Slide(image), snapshot.extent, 700);
    }
    return fields;
  }

  const EvaluationSettings& settings_;
  std::optional<CellDetector> finder_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeCellEvaluator(const EvaluationSettings& settings) {
  return std::make_unique<CellEvaluator>(settings);
}

}  // namespace cdscore
