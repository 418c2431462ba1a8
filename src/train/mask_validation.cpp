#include "cdscore/train/mask_validation.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>

#include "cdscore/detect/segmenter.h"
#include "cdscore/metrics/overlap.h"

namespace cdscore {

Validation ValidateMasks(Model& model, const std::vector<TrainingSource>& sources,
                         std::optional<double> fixed, const std::string& device) {
  // The first wins a tie.
  const std::vector thresholds = fixed ? std::vector{*fixed} : std::vector{0.5, 0.4, 0.6, 0.3, 0.7};
  const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(model, device);
  std::vector<Overlap> pooled(thresholds.size());
  std::map<std::string, std::vector<Overlap>> by_source;
  for (const TrainingSource& source : sources) {
    std::vector<std::vector<Overlap>> by_image(source.validation.size());
    tbb::parallel_for(size_t{0}, by_image.size(), [&](size_t i) {
      const Sample& sample = source.validation[i].sample;
      if (sample.mask.empty()) return;
      cv::Mat logits = UnetLogitsInTiles(model, *runtime, sample.rgb);
      cv::Mat truth = sample.mask > 127;
      if (!sample.annotated.empty()) {
        logits.setTo(-FLT_MAX, sample.annotated == 0);
        truth &= sample.annotated;
      }
      for (const double threshold : thresholds)
        by_image[i].push_back(Overlap::Of(truth, logits > Logit(threshold)));
    });
    for (const std::vector<Overlap>& overlaps : by_image) {
      for (size_t i = 0; i < overlaps.size(); ++i) {
        pooled[i] += overlaps[i];
        by_source.try_emplace(source.name, thresholds.size()).first->second[i] += overlaps[i];
      }
    }
  }
  const size_t best = std::ranges::max_element(pooled, {}, &Overlap::ObjectDice) - pooled.begin();
  model.thresholds[Index(CellClass::kImmune)] = static_cast<float>(thresholds[best]);
  Validation validation;
  for (const auto& [name, overlaps] : by_source) {
    validation.push_back({name, RoundedFigures({{"object_dice", overlaps[best].ObjectDice()},
                                                {"pixel_dice", overlaps[best].PixelDice()}})});
  }
  return validation;
}

Validation ValidateEpithelium(Model& model, const std::vector<TrainingSource>& sources,
                              const std::string& device) {
  model.thresholds[Index(CellClass::kImmune)] = 0.5F;
  const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(model, device);
  Validation validation;
  for (const TrainingSource& source : sources) {
    std::atomic<int64_t> right = 0;
    std::atomic<int64_t> judged = 0;
    tbb::parallel_for(size_t{0}, source.validation.size(), [&](size_t i) {
      const Sample& sample = source.validation[i].sample;
      const cv::Mat found = UnetLogitsInTiles(model, *runtime, sample.Balanced()) > 0;
      right += cv::countNonZero((found == (sample.mask > 127)) & sample.annotated);
      judged += cv::countNonZero(sample.annotated);
    });
    if (judged > 0)
      validation.push_back(
          {source.name, RoundedFigures({{"pixel_accuracy", Ratio(static_cast<double>(right),
                                                                 static_cast<double>(judged))}})});
  }
  return validation;
}

}  // namespace cdscore
