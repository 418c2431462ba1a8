
#include <algorithm>
#include <memory>

#include "cdscore/analysis/node_detector.h"
#include "cdscore/annotation/polygons.h"
#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/evaluation/evaluator.h"
#include "cdscore/report/comparison.h"
#include "cdscore/report/node_report.h"
#include "cdscore/result/found_files.h"
#include "cdscore/result/slide_files.h"

namespace cdscore {
namespace {

double Dice(const Shape& a, const Shape& b) {
  return Ratio(2 * Area(Intersection(a, b)), Area(a) + Area(b)).value_or(0);
}

// A slide's summary, and the outlines of its nodes.
struct FoundNodes {
  SlideSummary summary;
  Regions outlines;
};

NodeOutcome Compare(const FoundNodes& found, const std::vector<Shape>& truth) {
  const NodeDetections& detections = found.summary.OfNodes();
  NodeOutcome outcome{.has_node = !truth.empty(),
                      .score = detections.score,
                      .verdict = detections.verdict,
                      .conventional = detections.conventional};
  if (truth.empty()) return outcome;
  std::vector<Shape> shapes;
  for (const Region& node : found.outlines) shapes.push_back(node.shape);
  outcome.dice = Dice(Union(truth), Union(shapes));
  for (const Shape& node : truth) {
    const auto partner = std::ranges::max_element(
        shapes, {}, [&](const Shape& shape) { return Area(Intersection(node, shape)); });
    outcome.nodes.push_back({found.summary.slide.mpp.ToMm2(Area(node)),
                             partner == shapes.end() ? 0 : Dice(node, *partner)});
  }
  return outcome;
}

FoundNodes ReadNodes(const fs::path& outlines) {
  const std::optional<SlideSummary> summary = SummaryBeside(outlines);
  if (!summary || summary->Kind() != ResultKind::kNodes)
    throw Error(outlines, "is not a result of cdscore nodes; give results of one kind");
  return {*summary, ReadRegions(outlines, summary->slide.frame)};
}

FoundNodes Predict(const NodeDetector& detector, const DatasetEntry& entry) {
  const SlideSummary summary = detector.Find(Slide(entry.image), entry.mpp).summary;
  return {summary, NodeOutlines(summary.OfNodes())};
}

class NodeEvaluator : public Evaluator {
 public:
  explicit NodeEvaluator(const EvaluationSettings& settings) : settings_(settings) {
    if (settings.comparison.regions)
      throw UsageError("for nodes, the true outlines are --outlines, not --regions");
    if (!settings.predictions) detector_.emplace(settings.models);
  }

  MethodIdentity Identity() const override {
    return detector_ ? detector_->Identity() : MethodIdentity();
  }

  Evaluation Run(const EvaluationTask& task) const override {
    NodeEvaluation evaluation{{task.protocol, task.warnings}};
    std::vector<NodeOutcome>& outcomes = evaluation.slides;
    outcomes.resize(task.cases.size());
    std::vector<std::optional<ModelRecord>> models(task.cases.size());
    task.ForEachCase([&](size_t i) {
      DatasetEntry entry = task.cases[i].entry;
      if (entry.image.empty()) entry.regions = entry.cells;  // from --truth
      const FoundNodes found =
          detector_ ? Predict(*detector_, entry) : ReadNodes(task.cases[i].predictions);
      const SlideFrame frame =
          found.summary.slide.frame.WithQuPathCrop(settings_.comparison.qupath_crop);
      outcomes[i] = Compare(found, settings_.nodes.ReadNodes(entry, frame));
      outcomes[i].name = entry.name;
      outcomes[i].patient = entry.group;
      outcomes[i].has_node = entry.has_node.value_or(outcomes[i].has_node);
      models[i] = found.summary.model;
    });
    // In a cross-validation each slide has its own.
    if (std::ranges::count(models, models[0]) == std::ssize(models))
      evaluation.protocol.model = models[0];
    const std::vector<double> quartiles = SizeQuartiles(PointersTo(outcomes));
    evaluation.figures =
        WithIntervals(outcomes, &NodeOutcome::patient,
                      [&](const NodeOutcomes& drawn) { return NodeRates(drawn, quartiles); });
    return {.figures = evaluation.figures,
            .record = MetricsRecord(evaluation),
            .report = NodeEvaluationReport(evaluation),
            .images = ImageTable(evaluation),
            .text = Format("{}\n{}\n", ToText(FigureTable(evaluation.figures)),
                           ProtocolText(evaluation)),
            .warnings = evaluation.warnings};
  }

 private:
  const EvaluationSettings& settings_;
  std::optional<NodeDetector> detector_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeNodeEvaluator(const EvaluationSettings& settings) {
  return std::make_unique<NodeEvaluator>(settings);
}

}  // namespace cdscore
