#pragma once

#include <functional>
#include <string>

#include "cdscore/analysis/analysis_settings.h"
#include "cdscore/result/provenance.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

struct SlideInput {
  const Slide& slide;
  const AnalysisSettings& settings;
  const OutlineFile& outlines;
  std::string progress_label;  // empty for no progress
  // A slide's mask does not fit in memory, so it alone is written as it is made. This says where.
  std::function<fs::path()> mask_file;
};

// A way to analyse a slide. Models are loaded once. Safe from any thread.
class SlideMethod {
 public:
  virtual ~SlideMethod() = default;

  virtual const MethodIdentity& Identity() const = 0;
  // Reads only the overview. Throws if Analyse() would refuse a slide that looks like that.
  virtual TissueDetection Preview(const Slide& slide, const AnalysisSettings& settings) const = 0;
  virtual SlideResult Analyse(const SlideInput& input) const = 0;
};

}  // namespace cdscore
