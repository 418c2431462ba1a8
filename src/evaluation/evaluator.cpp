#include "cdscore/evaluation/evaluator.h"

#include "cdscore/image/morphology.h"
#include "cdscore/slide/many_slides.h"

namespace cdscore {

void EvaluationTask::ForEachCase(const std::function<void(size_t i)>& work) const {
  std::vector<fs::path> files;
  for (const auto& [entry, predictions] : cases)
    files.push_back(entry.image.empty() ? predictions : entry.image);
  ForEachSlide(files, [&](size_t i, bool /*alone*/) { work(i); });
}

cv::Mat TissueInFields(const TissueDetection& detected, const Shape& fields) {
  const Mask& tissue = detected.tissue;
  return fields.empty() ? tissue.pixels.clone()
                        : tissue.pixels & Dilated(Mask::Of(fields, tissue.raster).pixels, 2);
}

}  // namespace cdscore
