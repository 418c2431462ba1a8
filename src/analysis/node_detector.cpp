#include "cdscore/analysis/node_detector.h"

#include <memory>

#include "cdscore/analysis/summarise.h"
#include "cdscore/nodes/node_finder.h"
#include "cdscore/nodes/node_image.h"
#include "cdscore/report/node_report.h"
#include "cdscore/result/slide_files.h"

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
    : settings_(std::move(settings)), loaded_(LoadModel(OnlyModel(settings_), ResultKind::kNodes)) {
  // The trees were fitted to its maps, and a few windows gain little from int8.
  settings_.precision = "float32";
  identity_ = settings_.IdentityOf(ResultKind::kNodes, "nodes", {&loaded_});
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

TissueDetection NodeDetector::DetectTissue(const Slide& slide, std::optional<Mpp> given) {
  const Mpp mpp = slide.Resolution(given, kCoarsestOverviewMpp);
  return TissueDetection::Of(slide, mpp, ReadNodeOverview(slide, mpp));
}

SlideResult NodeDetector::Find(const Slide& slide, std::optional<Mpp> given) const {
  constexpr double kMinTissueMm2 = 0.25;
  const TissueDetection detected = DetectTissue(slide, given);
  const Overview standard = Standardised(detected.overview);
  SlideResult result;
  SlideSummary& summary = result.summary;
  summary.slide = FactsOf(detected);
  summary.stain = detected.look.stain;
  summary.tissue.area_mm2 = detected.mpp.ToMm2(detected.tissue.Area());
  if (settings_.stain) summary.stain = StainNamed(*settings_.stain);
  if (summary.tissue.area_mm2 < kMinTissueMm2) summary.stain.reset();

  NodeDetections found{summary.stain ? NodeVerdict::kIhc : NodeVerdict::kBlank};
  if (summary.stain == Stain::kHe) {
    const Runtime& unet =
        runtime_.Get([&] { return settings_.RuntimeOf(loaded_.model, identity_); });
    found = FindNodes(standard, detected.mpp, detected.tissue, unet, Scorer());
  }
  summary.figures = found;
  summary.model = {.name = loaded_.model.name,
                   .sha256 = loaded_.sha256,
                   .precision = identity_.Precision(),
                   .scorer = Scorer().Describe()};
  const cv::Mat outlined = WithOutlines(standard.rgb, standard.raster, NodeOutlines(found));
  result.overview = Snapshot::Of(outlined, standard.raster.extent, 2 * kNodeWindow);
  return result;
}

}  // namespace cdscore
