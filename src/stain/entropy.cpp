#include "cdscore/stain/entropy.h"

#include <algorithm>
#include <numeric>

#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/pixel_labels.h"

#include <cmath>

namespace cdscore {
namespace {

// Chosen on the training splits of lysto and bcdata.
constexpr float kMinDab = 0.06F;
constexpr float kMinBlueOverRed = 0.9F;

// OpenCV's own tables for bytes take longer to build than a small image takes to measure.
cv::Vec3f ToLab(cv::Vec3b pixel) {
  static const std::array<float, 256> kLinear = [] {
    std::array<float, 256> table{};
    for (int i = 0; i < 256; ++i)
      table[i] = static_cast<float>(i > 10 ? std::pow((i / 255.0 + 0.055) / 1.055, 2.4)
                                           : i / 255.0 / 12.92);
    return table;
  }();
  // sRGB to XYZ, over the white of D65.
  const cv::Matx33f to_xyz(0.433953F, 0.376219F, 0.189828F, 0.212671F, 0.715160F, 0.072169F,
                           0.017758F, 0.109477F, 0.872766F);
  cv::Vec3f xyz = to_xyz * cv::Vec3f(kLinear[pixel[0]], kLinear[pixel[1]], kLinear[pixel[2]]);
  for (float& value : xyz.val)
    value = value > 0.008856F ? std::cbrt(value) : 7.787F * value + 16.F / 116;
  return {116 * xyz[1] - 16, 500 * (xyz[0] - xyz[1]), 200 * (xyz[1] - xyz[2])};
}

bool HasBrownHue(cv::Vec3b pixel) {
  const cv::Vec3f density = DensityOf(pixel, cv::Vec3b::all(255));
  return density[2] > kMinBlueOverRed * density[0];
}

}  // namespace

int KapurThreshold(std::span<const double> histogram) {
  const auto weighted_log = [](double count) { return count > 0 ? count * std::log(count) : 0; };
  const double total = std::reduce(histogram.begin(), histogram.end());
  const double all_logs =
      std::transform_reduce(histogram.begin(), histogram.end(), 0.0, std::plus(), weighted_log);
  std::pair best(-1.0, 0);
  double below = 0;
  double logs_below = 0;
  for (int bin = 0; bin < std::ssize(histogram); ++bin) {
    below += histogram[bin];
    logs_below += weighted_log(histogram[bin]);
    const double above = total - below;
    if (below == 0 || above == 0) continue;
    const double entropy =
        std::log(below * above) - logs_below / below - (all_logs - logs_below) / above;
    if (entropy > best.first) best = {entropy, bin};
  }
  return best.second;
}

EntropyRule::EntropyRule(const std::vector<cv::Vec3b>& sample) {
  // Starting from a dark pixel, a light one and their mean needs no seed.
  std::vector<cv::Vec3b> sorted = sample;
  std::ranges::stable_sort(sorted, {},
                           [](cv::Vec3b pixel) { return pixel[0] + pixel[1] + pixel[2]; });
  const cv::Vec3f darkest = sorted[sorted.size() / 100];
  const cv::Vec3f lightest = sorted[sorted.size() * 99 / 100];
  centroids_ = {darkest, (darkest + lightest) / 2, lightest};
  for (int round = 0; round < 30; ++round) {
    std::array<cv::Vec4d, 3> sums;
    for (const cv::Vec3b& pixel : sample)
      sums[ClusterOf(pixel)] += cv::Vec4d(pixel[0], pixel[1], pixel[2], 1);
    const std::array before = centroids_;
    for (size_t i = 0; i < sums.size(); ++i) {
      if (sums[i][3] > 0) centroids_[i] = cv::Vec3d(sums[i].val) / sums[i][3];
    }
    if (centroids_ == before) break;
  }
  std::ranges::sort(centroids_, {}, [](cv::Vec3f centroid) { return centroid.dot(centroid); });

  std::vector<cv::Vec3f> lab(sample.size());
  std::ranges::transform(sample, lab.begin(), ToLab);
  const cv::Matx33d axes = PrincipalAxes(lab);
  component_ = cv::Vec3d(axes.row(1).val) * (axes(1, 2) < 0 ? -1.0 : 1.0);

  std::vector<float> dark;
  for (size_t i = 0; i < sample.size(); ++i) {
    if (ClusterOf(sample[i]) == 0) dark.push_back(component_.dot(lab[i]));
  }
  if (dark.empty()) return;
  std::array<double, 256> histogram{};
  const auto [least, most] = std::ranges::minmax(dark);
  const float width = std::max(most - least, 1e-3F) / histogram.size();
  for (const float value : dark)
    ++histogram[std::min(static_cast<size_t>((value - least) / width), histogram.size() - 1)];
  threshold_ = least + width * static_cast<float>(KapurThreshold(histogram) + 1);
}

int EntropyRule::ClusterOf(cv::Vec3f pixel) const {
  const auto distance = [&](int i) { return (pixel - centroids_[i]).dot(pixel - centroids_[i]); };
  const int nearer = distance(0) <= distance(1) ? 0 : 1;
  return distance(nearer) <= distance(2) ? nearer : 2;
}

cv::Mat EntropyRule::Label(const cv::Mat& rgb) const {
  // Which of two centroids is nearer is a linear function of the pixel, so a table gives it.
  constexpr double kFixed = 64;
  std::array<std::array<cv::Vec2i, 256>, 3>
      lead{};  // of the darkest and the lightest over the middle
  for (int colour = 0; colour < 3; ++colour) {
    for (int value = 0; value < 256; ++value) {
      const auto squared = [&](int i) {
        return kFixed * std::pow(1.0 * value - centroids_[i][colour], 2);
      };
      lead[colour][value] = {cvRound(squared(1) - squared(0)), cvRound(squared(1) - squared(2))};
    }
  }
  const auto is_brown = [&](cv::Vec3b pixel, float dab) {
    return HasBrownHue(pixel) &&
           (dab > kUsualDabThreshold || component_.dot(ToLab(pixel)) > threshold_);
  };
  cv::Mat labels(rgb.size(), CV_8U);
  for (int y = 0; y < rgb.rows; ++y) {
    const auto* row = rgb.ptr<cv::Vec3b>(y);
    std::transform(row, row + rgb.cols, labels.ptr(y), [&](const cv::Vec3b& pixel) {
      const auto sum = [&](int i) {
        return lead[0][pixel[0]][i] + lead[1][pixel[1]][i] + lead[2][pixel[2]][i];
      };
      const int over_others = std::max(sum(0), 0);
      const float dab = dab_.Of(pixel);
      if (dab > kMinDab && sum(0) >= std::max(sum(1), 0) && is_brown(pixel, dab))
        return kPositivePixel;
      return sum(1) > over_others ? kBackgroundPixel : kNegativePixel;
    });
  }
  return labels;
}

}  // namespace cdscore
