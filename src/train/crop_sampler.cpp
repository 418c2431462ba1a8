#include "cdscore/train/crop_sampler.h"

namespace cdscore {

CropSampler::CropSampler(const std::vector<TrainingSource>& sources, bool with_self_labelled,
                         int side, const Model& model)
    : kind_(model.Kind()) {
  for (const TrainingSource& source : sources) {
    const auto weight = [&](const TrainingImage& image) {
      return image.self_labelled && !with_self_labelled
                 ? 0
                 : static_cast<double>(image.sample.rgb.total());
    };
    double total = 0;
    for (const TrainingImage& image : source.train) total += weight(image);
    if (total == 0 || source.settings.share == 0) continue;
    Pool& pool = pools_.emplace_back(
        share_total_ += source.settings.share,
        Augmentation{side, model.stain, source.settings.restain, source.normalised}, &source.train);
    for (double sum = 0; const TrainingImage& image : source.train) {
      pool.area_ends.push_back(sum += weight(image));
    }
  }
  if (pools_.empty()) {
    throw Error("a phase has no image to learn from; give a data set with cells and a train split");
  }
}

Batch CropSampler::Draw(int count, Random random) const {
  Batch batch;
  const double offset = random.Uniform();
  for (int i = 0; i < count; ++i) {
    const Pool& pool = *std::ranges::lower_bound(pools_, share_total_ * (i + offset) / count, {},
                                                 &Pool::share_end);
    const auto image =
        std::ranges::upper_bound(pool.area_ends, random.Uniform(0, pool.area_ends.back()));
    batch.Add(RandomCrop(pool.images->at(image - pool.area_ends.begin()).sample, pool.augmentation,
                         random),
              kind_);
  }
  return batch;
}

}  // namespace cdscore
