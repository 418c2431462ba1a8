#include "cdscore/annotation/write.h"
#include "cdscore/report/node_report.h"
#include "cdscore/workflow/methods.h"
#include "cdscore/workflow/node_detector.h"

namespace cdscore {
namespace {

class NodeMethod : public SlideMethod {
 public:
  explicit NodeMethod(const ModelSettings& settings) : meter_(settings) {}

  const Json& Identity() const override { return meter_.Identity(); }

  SlideResult Run(const SlideJob& job) const override {
    const Slide slide(job.slide);
    ResultFolder result(job.destination, kSummaryFile, job.Inputs(Identity()));
    result.IsSourceOf(kScoresFile);
    auto [found, nodes] = meter_.Find(slide, job.settings.mpp);
    const Json finder = RecordOf(job.settings.finder);
    job.AddProvenance(found.summary, {{"model", finder.at("model").at(0)},
                                      {"mpp", Field<std::optional<Mpp>>::Write(job.settings.mpp)},
                                      {"stain", finder.at("stain")},
                                      {"device", finder.at("device")}});
    found.summary["config"].erase("regions");
    result.Write(kNodesFile, RegionsGeoJson(nodes, found.frame.qupath_origin, kTintColour));
    NodeSlideReport(found, nodes).WriteTo(result);
    result.Commit(found.SaveOverview(result));
    return {found.summary};
  }

 private:
  NodeDetector meter_;
};

}  // namespace

std::unique_ptr<SlideMethod> MakeNodeMethod(const ModelSettings& finder) {
  return std::make_unique<NodeMethod>(finder);
}

}  // namespace cdscore
