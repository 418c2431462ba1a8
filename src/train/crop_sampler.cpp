#include "cdscore/train/crop_sampler.h"

#include <algorithm>

namespace cdscore {

CropSampler::CropSampler(const std::vector<TrainingSource>& sources, bool with_self_labelled,
                         int side, const Model& model)
    : architecture_(model.Design()) {
  for (const TrainingSource& source : sources) {
    const auto weight = [&](const TrainingImage& image) {
      const auto area = static_cast<double>(image.sample.rgb.total());
      if (!image.self_labelled) return area;
      if (!with_self_labelled) return 0.0;
      // Crowded fields are few, and hold most of a slide's T cells.
      const auto immune = std::ranges::count_if(
          image.sample.labels, [](const Label& label) { return label.IsOnly(CellClass::kImmune); });
      constexpr double kPixelsACell = 1500;
      return architecture_.kind == Architecture::kCompact
                 ? area + kPixelsACell * static_cast<double>(immune)
                 : area;
    };
    double total = 0;
    for (const TrainingImage& image : source.train) total += weight(image);
    if (total == 0 || source.settings.share == 0) continue;
    Stain stain = model.stain;
    if (architecture_.maps_epithelium)
      stain = source.settings.restain || !source.settings.labels.marker.empty() ? Stain::kIhc
                                                                                : Stain::kHe;
    Pool& pool = pools_.emplace_back(share_total_ += source.settings.share,
                                     Augmentation{side, stain, source.settings.restain,
                                                  source.normalised, source.settings.brown_nuclei},
                                     &source.train);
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
  // Only the compact network's loss compares twins.
  const int crops_a_place = architecture_.kind == Architecture::kCompact ? 2 : 1;
  const int places = (count + crops_a_place - 1) / crops_a_place;
  for (int i = 0; i < places; ++i) {
    const Pool& pool = *std::ranges::lower_bound(pools_, share_total_ * (i + offset) / places, {},
                                                 &Pool::share_end);
    const auto image =
        std::ranges::upper_bound(pool.area_ends, random.Uniform(0, pool.area_ends.back()));
    const Sample& source = pool.images->at(image - pool.area_ends.begin()).sample;
    if (crops_a_place == 2 && batch.count + 2 <= count) {
      for (const Sample& twin : RandomTwins(source, pool.augmentation, random))
        batch.Add(twin, architecture_);
    } else if (architecture_.maps_epithelium) {
      batch.Add(RandomTissueCrop(source, pool.augmentation, random), architecture_);
    } else {
      batch.Add(RandomCrop(source, pool.augmentation, random), architecture_);
    }
  }
  return batch;
}

}  // namespace cdscore
