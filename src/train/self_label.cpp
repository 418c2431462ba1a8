#include "cdscore/train/self_label.h"

#include <tbb/parallel_for_each.h>

#include "cdscore/core/interrupt.h"
#include "cdscore/detect/peaks.h"
#include "cdscore/io/log.h"
#include "cdscore/slide/decoder.h"

namespace cdscore {
namespace {

// The mean over four mirror images is a better teacher than any one of them.
HeadMaps MirrorAveraged(const Runtime& runtime, const cv::Mat& rgb) {
  cv::Mat padded;
  cv::copyMakeBorder(rgb, padded, 0, -rgb.rows & 31, 0, -rgb.cols & 31, cv::BORDER_CONSTANT,
                     kWhite);
  const HeadMaps mean = RunNetwork(runtime, padded);
  int seen = 1;
  for (const auto& [code, across, down] :
       {std::tuple(1, true, false), {0, false, true}, {-1, true, true}}) {
    cv::Mat mirrored;
    cv::flip(padded, mirrored, code);
    const HeadMaps maps = RunNetwork(runtime, mirrored);
    const float weight = 1.F / static_cast<float>(++seen);
    for (int row = 0; row < maps.rows; ++row) {
      for (int column = 0; column < maps.columns; ++column) {
        float* values =
            maps.At(down ? maps.rows - 1 - row : row, across ? maps.columns - 1 - column : column);
        if (across) values[kOffset] *= -1;
        if (down) values[kOffset + 1] *= -1;
        float* sum = mean.At(row, column);
        for (int c = 0; c < kHeadChannels; ++c) sum[c] += weight * (values[c] - sum[c]);
      }
    }
  }
  return mean;
}

PerClass<bool> SureClasses(const Peak& peak, const std::optional<std::string>& given) {
  constexpr float kSure = 0.85F;
  if (given)
    return Label::Only(*given == Name(CellClass::kTumor) ? CellClass::kTumor : CellClass::kOther);
  for (const CellClass type : {CellClass::kTumor, CellClass::kOther}) {
    if (peak.class_shares[Index(type)] > kSure) return Label::Only(type);
  }
  return kNotImmune;
}

std::vector<Label> ToLabels(std::vector<Peak> peaks, std::optional<int> count,
                            const std::optional<std::string>& given_class) {
  constexpr float kConceivable = 0.02F;
  constexpr float kPossible = 0.15F;
  constexpr float kLikely = 0.45F;
  constexpr float kLikelyNucleus = 0.38F;
  std::ranges::stable_sort(peaks, std::greater(), &Peak::Immune);
  std::vector<Label> labels;
  for (int rank = 0; rank < std::ssize(peaks); ++rank) {
    const Peak& peak = peaks[rank];
    const bool immune =
        count ? rank < *count && peak.Immune() > kConceivable : peak.Immune() > kLikely;
    if (immune) {
      labels.push_back({.centre = peak.centre, .allowed = Label::Only(CellClass::kImmune)});
    } else if (!count && peak.Immune() > kPossible) {
      labels.push_back({.centre = peak.centre, .allowed = kAnyClass, .certain = false});
    } else if (peak.presence - peak.Immune() > kLikelyNucleus) {
      labels.push_back({.centre = peak.centre, .allowed = SureClasses(peak, given_class)});
    } else {  // calling a faint nucleus background would teach the model to miss ever more of them
      labels.push_back({.centre = peak.centre, .allowed = kNotImmune, .certain = false});
    }
  }
  return labels;
}

}  // namespace

void SelfLabel(TrainingSource& source, const Runtime& runtime, Microns suppression_radius) {
  std::atomic<int64_t> sure = 0;
  tbb::parallel_for_each(source.train, [&](TrainingImage& image) {
    if (!image.self_labelled) return;
    ThrowIfInterrupted();
    const cv::Mat& rgb = image.sample.rgb;
    std::vector<Peak> peaks =
        FindPeaks(MirrorAveraged(runtime, rgb), image.mpp.ToPixels(suppression_radius));
    const Box inside{{0, 0}, {1.0 * rgb.cols, 1.0 * rgb.rows}};
    std::erase_if(peaks, [&](const Peak& peak) { return !inside.Contains(peak.centre); });
    image.sample.labels = ToLabels(std::move(peaks), image.count, source.settings.self_label_as);
    sure += std::ranges::count(image.sample.labels, true, &Label::certain);
  });
  if (sure > 0) LogDetail(source.name + ": " + std::to_string(sure) + " self-labelled cells");
}

}  // namespace cdscore
