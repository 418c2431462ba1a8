#include "cdscore/annotation/polygons.h"
#include "cdscore/annotation/read.h"
#include "cdscore/report/comparison.h"
#include "cdscore/report/node_report.h"
#include "cdscore/workflow/evaluator.h"
#include "cdscore/workflow/node_detector.h"

#include <algorithm>

namespace cdscore {
namespace {

double Dice(const Shape& a, const Shape& b) {
  return Ratio(2 * Area(Intersection(a, b)), Area(a) + Area(b)).value_or(0);
}

NodeOutcome Judge(const NodeDetector::Result& found, const std::vector<Shape>& truth) {
  const Json& summary = found.slide.summary;
  NodeOutcome outcome{.has_node = !truth.empty(),
                      .score = NumberAt(summary, "/score").value_or(0),
                      .verdict = TextAt(summary, "/verdict"),
                      .conventional = TextAt(summary, "/conventional") == "node"};
  if (truth.empty()) return outcome;
  std::vector<Shape> shapes;
  for (const Region& node : found.nodes) shapes.push_back(node.shape);
  outcome.dice = Dice(Union(truth), Union(shapes));
  for (const Shape& node : truth) {
    const auto partner = std::ranges::max_element(
        shapes, {}, [&](const Shape& shape) { return Area(Intersection(node, shape)); });
    outcome.nodes.push_back(
        {found.slide.mpp.ToMm2(Area(node)), partner == shapes.end() ? 0 : Dice(node, *partner)});
  }
  return outcome;
}

NodeDetector::Result ReadResult(const fs::path& outlines) {
  const Detection slide = Detection::LoadSummary(outlines.parent_path());
  if (!slide.summary.contains("verdict"))
    throw Error(outlines, "is not a result of cdscore nodes; give results of one kind");
  return {slide, ReadRegions(outlines, slide.frame)};
}

class NodeEvaluator : public Evaluator {
 public:
  explicit NodeEvaluator(const EvaluationSettings& settings) : settings_(settings) {
    if (settings.comparison.regions)
      throw UsageError("for nodes, the true outlines are --outlines, not --regions");
    if (settings.predicts) meter_.emplace(settings.finder);
  }

  Json Identity() const override { return meter_ ? meter_->Identity() : Json(); }

  Evaluation Run(EvaluationTask task) const override {
    std::vector<NodeOutcome> outcomes(task.cases.size());
    std::vector<Json> models(task.cases.size());
    task.ForEachCase([&](size_t i) {
      DatasetEntry entry = task.cases[i].entry;
      if (entry.image.empty()) entry.regions = entry.cells;  // from --truth
      const NodeDetector::Result found = meter_ ? meter_->Find(Slide(entry.image), entry.mpp)
                                                : ReadResult(task.cases[i].predictions);
      const SlideFrame frame = found.slide.frame.WithQuPathCrop(settings_.comparison.qupath_crop);
      outcomes[i] = Judge(found, settings_.nodes.ReadNodes(entry, frame));
      outcomes[i].patient = entry.group;
      outcomes[i].has_node = entry.has_node.value_or(outcomes[i].has_node);
      models[i] = At(found.slide.summary, "/model");
    });

    NodeOutcomes all;
    for (const NodeOutcome& outcome : outcomes) all.push_back(&outcome);
    const std::vector<double> quartiles = SizeQuartiles(all);
    Json metrics = WithIntervals(outcomes, &NodeOutcome::patient, [&](const NodeOutcomes& drawn) {
      return NodeFigures(drawn, quartiles);
    });
    metrics.update(NodeTables(all), /*merge_objects=*/true);
    metrics["dice"]["size_quartiles_mm2"] = quartiles;
    for (size_t i = 0; i < outcomes.size(); ++i) {
      const NodeOutcome& slide = outcomes[i];
      metrics["per_image"].push_back({{"name", task.cases[i].entry.name},
                                      {"has_node", slide.has_node},
                                      {"verdict", slide.verdict},
                                      {"score", slide.score},
                                      {"conventional", slide.conventional ? "node" : "none"},
                                      {"dice", OrNull(slide.dice)}});
    }
    // In a cross-validation each slide has its own.
    task.protocol["model"] =
        std::ranges::count(models, models[0]) == std::ssize(models) ? models[0] : Json();
    metrics.update({{"protocol", task.protocol}, {"warnings", task.warnings}});
    const std::string protocol = Format(
        "{}scored calls a slide positive from a score of 0.5, flagged if it is node or uncertain, "
        "and conventional if the U-Net marks anything. Dice is over the slides with outlined "
        "nodes.{}",
        SampleText(task.protocol), IntervalText(task.protocol));
    const Table headlines = FiguresWithIntervals(metrics, NamesOf(NodeFigures(all, quartiles)));
    return {metrics, NodeEvaluationReport(metrics, headlines, all, protocol),
            TableOf(metrics.at("per_image")), ToText(headlines) + "\n" + protocol + "\n"};
  }

 private:
  const EvaluationSettings& settings_;
  std::optional<NodeDetector> meter_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeNodeEvaluator(const EvaluationSettings& settings) {
  return std::make_unique<NodeEvaluator>(settings);
}

}  // namespace cdscore
