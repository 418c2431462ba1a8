#include "cdscore/workflow/node_detector.h"

#include "cdscore/report/node_report.h"
#include "cdscore/workflow/summarise.h"

namespace cdscore {
namespace {

const ModelName& OnlyModel(const ModelSettings& settings) {
  if (settings.models.size() == 1) return settings.models[0];
  throw UsageError(
      "nodes needs one --model, and has no default; train one on your own outlines with: "
      "cdscore train --from nodes-starter --dataset outlined.csv");
}

}  // namespace

NodeDetector::NodeDetector(ModelSettings settings)
    : settings_(std::move(settings)), loaded_(LoadModel(OnlyModel(settings_), Task::kNodes)) {
  // The trees were fitted to its maps, and a few windows gain little from int8.
  settings_.precision = "float32";
  identity_ = settings_.IdentityWith({&loaded_});
  identity_["method"] = "nodes";
}

const NodeScorer& NodeDetector::Scorer() const {
  return scorer_.Get([&] {
    try {
      return std::make_unique<NodeScorer>(NodeScorer::Parse(loaded_.model.node_scorer));
    } catch (const Error& error) {
      throw UnusableModel(settings_.models[0], error);
    }
  });
}

NodeDetector::Result NodeDetector::Find(const Slide& slide, std::optional<Mpp> given) const {
  constexpr double kMinTissueMm2 = 0.25;
  const Mpp mpp = slide.Resolution(given, kCoarsestOverviewMpp);
  const TissueDetection survey = TissueDetection::Of(slide, mpp, ReadNodeOverview(slide, mpp));
  const std::optional<Stain> stain =
      settings_.stain ? StainNamed(*settings_.stain) : survey.look.stain;
  const double tissue_mm2 = mpp.ToMm2(survey.tissue.Area());
  const bool is_blank = !stain || tissue_mm2 < kMinTissueMm2;
  const bool is_judged = !is_blank && stain == Stain::kHe;
  const Overview standard = Standardised(survey.overview);
  const NodeDetections detections =
      is_judged
          ? FindNodes(standard, mpp, survey.tissue,
                      runtime_.Get([&] { return settings_.RuntimeOf(loaded_.model, identity_); }),
                      Scorer())
          : NodeDetections{.verdict = is_blank ? "blank" : "ihc"};

  Result result{{DescribeSlide(survey), slide.Frame(mpp), mpp}};
  Json nodes = Json::array();
  double node_mm2 = 0;
  for (const Node& node : detections.nodes) {
    result.nodes.push_back({Format("Node {}", nodes.size() + 1), node.shape});
    nodes.push_back({{"node", nodes.size() + 1},
                     {"score", node.score},
                     {"area_mm2", node.area_mm2},
                     {"major_axis_mm", node.major_axis_mm},
                     {"minor_axis_mm", node.minor_axis_mm},
                     {"x", node.centre.x},
                     {"y", node.centre.y}});
    node_mm2 += node.area_mm2;
  }
  const auto if_judged = [&](const Json& figure) { return is_judged ? figure : Json(); };
  Json model = {{"name", loaded_.model.name},
                {"sha256", loaded_.sha256},
                {"precision", identity_.at("precision")}};
  model.update(Scorer().Describe());
  result.slide.summary.update(
      {{"method", "nodes"},
       {"stain", is_blank ? Json() : Json(Name(stain.value_or(Stain::kHe)))},
       {"verdict", detections.verdict},
       {"score", if_judged(detections.score)},
       {"conventional", if_judged(detections.conventional ? "node" : "none")},
       {"node_count", if_judged(nodes.size())},
       {"node_area_mm2", if_judged(node_mm2)},
       {"tissue_area_mm2", tissue_mm2},
       {"nodes", nodes},
       {"warnings", Json::array()},
       {"model", model}});
  result.slide.overview = Snapshot::Of(WithOutlines(standard.rgb, standard.raster, result.nodes),
                                       standard.raster.extent, 2 * kNodeWindow);
  return result;
}

}  // namespace cdscore
