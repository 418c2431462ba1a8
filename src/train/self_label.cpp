#include "cdscore/train/self_label.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <tuple>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/point_grid.h"
#include "cdscore/detect/peaks.h"
#include "cdscore/slide/decoder.h"

namespace cdscore {
namespace {

// The mean over four mirror images is a better teacher than any one of them.
HeadMaps MirrorAveraged(const Runtime& runtime, const cv::Mat& rgb) {
  cv::Mat padded;
  cv::copyMakeBorder(rgb, padded, 0, -rgb.rows & 31, 0, -rgb.cols & 31, cv::BORDER_CONSTANT,
                     kWhite);
  const HeadMaps mean = RunNetwork(runtime, padded)[0];
  int seen = 1;
  for (const auto& [code, across, down] :
       {std::tuple(1, true, false), {0, false, true}, {-1, true, true}}) {
    cv::Mat mirrored;
    cv::flip(padded, mirrored, code);
    const HeadMaps maps = RunNetwork(runtime, mirrored)[0];
    const float weight = 1.F / static_cast<float>(++seen);
    for (int row = 0; row < maps.rows; ++row) {
      for (int column = 0; column < maps.columns; ++column) {
        float* values =
            maps.At(down ? maps.rows - 1 - row : row, across ? maps.columns - 1 - column : column);
        if (across) values[kOffset] *= -1;
        if (down) values[kOffset + 1] *= -1;
        float* sum = mean.At(row, column);
        for (int c = 0; c < maps.channels; ++c) sum[c] += weight * (values[c] - sum[c]);
      }
    }
  }
  return mean;
}

std::vector<Peak> PeaksOf(const cv::Mat& rgb, const Runtime& runtime,
                          const Architecture& architecture, double radius) {
  ThrowIfInterrupted();
  std::vector<Peak> peaks = FindPeaks(MirrorAveraged(runtime, rgb), architecture, radius);
  const Box inside{{0, 0}, {1.0 * rgb.cols, 1.0 * rgb.rows}};
  std::erase_if(peaks, [&](const Peak& peak) { return !inside.Contains(peak.centre); });
  return peaks;
}

CellStates SureClasses(const Peak& peak, const std::optional<std::string>& given) {
  constexpr float kSure = 0.85F;
  if (given) return Label::Only(ClassSet().Require(*given, "self_label_as"));
  if (peak.epithelial > kSure) return Label::Only(CellClass::kTumor);
  if (peak.epithelial < 1 - kSure) return Label::Only(CellClass::kOther);
  return kUnstainedStates;
}

// A faint one is doubtful, not background.
Label ToNucleus(const Peak& peak, const std::optional<std::string>& given_class) {
  constexpr float kLikely = 0.36F;
  if (peak.presence - peak.Positive() < kLikely)
    return {.centre = peak.centre, .allowed = kUnstainedStates, .certain = false};
  return {.centre = peak.centre, .allowed = SureClasses(peak, given_class)};
}

std::vector<Label> ImmuneLabels(std::vector<Peak> peaks, std::optional<int> count) {
  constexpr float kConceivable = 0.02F;
  constexpr float kPossible = 0.15F;
  constexpr float kLikely = 0.6F;
  std::ranges::stable_sort(peaks, std::greater(), &Peak::Positive);
  std::vector<Label> labels;
  for (const Peak& peak : peaks) {
    if (count ? std::ssize(labels) == *count || peak.Positive() < kConceivable
              : peak.Positive() < kPossible)
      break;
    const bool certain = count || peak.Positive() > kLikely;
    labels.push_back({.centre = peak.centre,
                      .allowed = certain ? Label::Only(CellClass::kImmune) : kAnyState,
                      .certain = certain});
  }
  return labels;
}

}  // namespace

void LabelByTeacher(std::vector<TrainingSource>& sources, const Model& teacher,
                    const std::string& device) {
  const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(teacher, device);
  const auto label = [&](TrainingImage& image) {
    if (!image.self_labelled || image.count == 0) return;
    const double scale = image.mpp.value / teacher.mpp.value;
    cv::Mat rgb;
    cv::resize(image.sample.Balanced(), rgb, {}, scale, scale, cv::INTER_AREA);
    image.sample.labels = ImmuneLabels(
        PeaksOf(rgb, *runtime, teacher.Design(), teacher.mpp.ToPixels(teacher.suppression_radius)),
        image.count);
    for (Label& found : image.sample.labels) found.centre = found.centre * (1 / scale);
  };
  for (TrainingSource& source : sources) {
    tbb::parallel_for_each(source.train, label);
    tbb::parallel_for_each(source.validation, label);
  }
}

SelfLabeller::SelfLabeller(std::vector<TrainingSource>& sources, const Model& teacher,
                           std::string device)
    : device_(std::move(device)) {
  const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(teacher, device_);
  for (TrainingSource& source : sources) {
    const auto first = std::ssize(entries_);
    for (TrainingImage& image : source.train) {
      if (image.self_labelled) entries_.push_back({&image});
    }
    tbb::parallel_for_each(entries_.begin() + first, entries_.end(), [&](Entry& entry) {
      const TrainingImage& image = *entry.image;
      for (const Peak& peak : PeaksOf(image.sample.Balanced(), *runtime, teacher.Design(),
                                      image.mpp.ToPixels(teacher.suppression_radius)))
        entry.nuclei.push_back(ToNucleus(peak, source.settings.self_label_as));
    });
  }
}

void SelfLabeller::Relabel(const Model& student) {
  const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(student, device_);
  tbb::parallel_for_each(entries_, [&](const Entry& entry) {
    TrainingImage& image = *entry.image;
    const double radius = image.mpp.ToPixels(student.suppression_radius);
    std::vector<Label>& labels = image.sample.labels;
    labels.clear();
    if (image.count != 0)
      labels = ImmuneLabels(PeaksOf(image.sample.Balanced(), *runtime, student.Design(), radius),
                            image.count);
    std::vector<Point> centres(labels.size());
    std::ranges::transform(labels, centres.begin(), &Label::centre);
    const PointGrid immune(centres, radius);
    std::ranges::copy_if(entry.nuclei, back_inserter(labels),
                         [&](const Label& nucleus) { return !immune.AnyNear(nucleus.centre); });
  });
}

}  // namespace cdscore
