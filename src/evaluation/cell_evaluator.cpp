
#include <algorithm>
#include <map>
#include <memory>
#include <numeric>

#include "cdscore/core/format.h"
#include "cdscore/dataset/zenodo.h"
#include "cdscore/evaluation/cell_case.h"
#include "cdscore/evaluation/evaluator.h"
#include "cdscore/result/found_files.h"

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

std::vector<std::string> UnlikeThePaper(const EvaluationTask& task, const Results& results) {
  std::vector<std::string> names;
  for (size_t i = 0; task.is_zenodo && i < results.size(); ++i) {
    const std::string& name = task.cases[i].entry.name;
    if (PublishedImmuneCount(name).value_or(results[i].true_immune) != results[i].true_immune)
      names.push_back(name);
  }
  return names;
}

CellEvaluation Summarise(const EvaluationTask& task, const Results& results, const Outcomes& pooled,
                         const CaseContext& context) {
  const ClassSet& classes = context.classes;
  const Completeness complete = context.labels.CompleteClasses(classes);
  const auto metrics_of = [&](const Outcomes& outcomes) {
    return CellMetrics::Of(outcomes, classes, complete);
  };
  CellEvaluation evaluation{{task.protocol, task.warnings}, classes, complete, metrics_of(pooled)};
  evaluation.protocol.model = results[0].model;

  std::vector<Outcomes> groups;
  for (const auto& [name, outcomes] : AddUpBy(&DatasetEntry::group, task.cases, results)) {
    groups.push_back(outcomes);
    evaluation.per_group.push_back({name, metrics_of(outcomes)});
  }
  evaluation.figures = RatesWithIntervals(groups, classes, complete);
  for (const auto& [name, outcomes] : AddUpBy(&DatasetEntry::stratum, task.cases, results))
    evaluation.per_indication.push_back(
        {name, metrics_of(outcomes), task.is_zenodo ? PublishedAp(name) : std::nullopt});
  for (size_t i = 0; i < results.size(); ++i)
    evaluation.per_image.push_back({task.cases[i].entry.name, metrics_of(results[i].outcomes)});

  if (const std::vector<std::string> unlike = UnlikeThePaper(task, results); !unlike.empty())
    evaluation.warnings.push_back(
        Format("The CD3+ count differs from the paper's Table A.1 in {}.", Join(unlike)));
  if (pooled.unscored)
    evaluation.warnings.emplace_back("Not every prediction has a score, so there is no AP.");
  return evaluation;
}

class CellEvaluator : public Evaluator {
 public:
  explicit CellEvaluator(const EvaluationSettings& settings) : settings_(settings) {
    if (!settings.predictions) detector_.emplace(settings.models);
  }

  MethodIdentity Identity() const override {
    return detector_ ? detector_->Identity() : MethodIdentity();
  }

  Evaluation Run(const EvaluationTask& task) const override {
    const ComparisonSettings& comparison = settings_.comparison;
    CaseContext context{
        .comparison = comparison,
        .labels = settings_.labels,
        .classes = detector_ ? detector_->Classes() : ClassesOfFiles({task.cases[0].predictions}),
        .detector = detector_ ? &*detector_ : nullptr};
    if (comparison.frame.slide)
      context.frame = comparison.frame.Resolve({}, comparison.qupath_crop);
    Results results(task.cases.size());
    task.ForEachCase([&](size_t i) { results[i] = EvaluateCase(task.cases[i], context); });
    Outcomes pooled;
    for (const CaseResult& one : results) pooled += one.outcomes;

    const CellEvaluation evaluation = Summarise(task, results, pooled, context);
    std::string tables = ToText(HeadlineTable(evaluation));
    if (const Table paper = PaperTable(evaluation); !paper.rows.empty())
      tables += "\n" + ToText(paper);
    return {.figures = evaluation.figures,
            .record = MetricsRecord(evaluation),
            .report = EvaluationReport(evaluation, pooled, WorstFields(task.cases, results)),
            .images = BreakdownTable(evaluation.per_image, evaluation.classes),
            .text = Format("{}\n{}\n", tables, ProtocolText(evaluation)),
            .warnings = evaluation.warnings};
  }

 private:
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
  std::optional<CellDetector> detector_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeCellEvaluator(const EvaluationSettings& settings) {
  return std::make_unique<CellEvaluator>(settings);
}

}  // namespace cdscore
