
#include <memory>

#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/node_detector.h"

namespace cdscore {
namespace {

class NodeMethod : public SlideMethod {
 public:
  explicit NodeMethod(const ModelSettings& settings) : detector_(settings) {}

  const MethodIdentity& Identity() const override { return detector_.Identity(); }

  TissueDetection Preview(const Slide& slide, const AnalysisSettings& settings) const override {
    return NodeDetector::DetectTissue(slide, settings.GivenMpp());
  }

  SlideResult Analyse(const SlideInput& input) const override {
    return detector_.Find(input.slide, input.settings.GivenMpp());
  }

 private:
  NodeDetector detector_;
};

}  // namespace

std::unique_ptr<SlideMethod> MakeNodeMethod(const AnalysisSettings& settings) {
  return std::make_unique<NodeMethod>(settings.models);
}

}  // namespace cdscore
