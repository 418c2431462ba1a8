#include "cdscore/stain/entropy.h"

#include <algorithm>
#include <numeric>

#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/pixel_labels.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

namespace cdscore {
namespace {

// Chosen on the training splits of lysto and bcdata.
constexpr float kMinDab = 0.06F;
constexpr float kMinBlueOverRed = 0.9F;

// `pixels` is not empty.
std::vector<cv::Vec3f> ToLab(const std::vector<cv::Vec3b>& pixels) {
  cv::Mat rgb;
  cv::Mat(pixels).reshape(3, 1).convertTo(rgb, CV_32F, 1.0 / 255);
  cv::Mat lab;
  cv::cvtColor(rgb, lab, cv::COLOR_RGB2Lab);
  return lab;
}

// Dark haematoxylin has some DAB in it by the textbook's vectors.
bool IsBlue(cv::Vec3b pixel) {
  const cv::Vec3f density = DensityOf(pixel, cv::Vec3b::all(255));
  return density[2] <= kMinBlueOverRed * density[0];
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
  if (sample.size() >= centroids_.size()) RefineCentroids(sample);
  std::ranges::sort(centroids_, {}, [](cv::Vec3f centroid) { return centroid.dot(centroid); });

  const std::vector<cv::Vec3f> lab = ToLab(sample);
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

void EntropyRule::RefineCentroids(const std::vector<cv::Vec3b>& sample) {
  constexpr int kRounds = 31;
  std::vector<int> clusters(sample.size());
  std::ranges::transform(sample, clusters.begin(),
                         [&](cv::Vec3b pixel) { return ClusterOf(pixel); });
  cv::Mat pixels;
  cv::Mat(sample).reshape(1).convertTo(pixels, CV_32F);
  cv::Mat_<float> centres;
  cv::kmeans(pixels, static_cast<int>(centroids_.size()), clusters,
             {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, kRounds, 0}, /*attempts=*/1,
             cv::KMEANS_USE_INITIAL_LABELS, centres);
  for (int i = 0; i < centres.rows; ++i) centroids_.at(i) = cv::Vec3f(centres[i]);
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
  cv::Mat labels(rgb.size(), CV_8U);
  std::vector<cv::Vec3b> doubtful;
  std::vector<uint8_t*> doubtful_labels;
  for (int y = 0; y < rgb.rows; ++y) {
    const auto* row = rgb.ptr<cv::Vec3b>(y);
    uint8_t* label = labels.ptr(y);
    for (const cv::Vec3b* pixel = row; pixel != row + rgb.cols; ++pixel, ++label) {
      const auto sum = [&](int i) {
        return lead[0][(*pixel)[0]][i] + lead[1][(*pixel)[1]][i] + lead[2][(*pixel)[2]][i];
      };
      const int darkest_lead = sum(0);
      const int lightest_lead = sum(1);
      *label = lightest_lead > std::max(darkest_lead, 0) ? kBackgroundPixel : kNegativePixel;
      if (darkest_lead < std::max(lightest_lead, 0)) continue;
      const float dab = dab_.Of(*pixel);
      if (dab <= kMinDab || IsBlue(*pixel)) continue;
      if (dab > kUsualDabThreshold) {
        *label = kPositivePixel;
      } else {
        doubtful.push_back(*pixel);
        doubtful_labels.push_back(label);
      }
    }
  }
  if (doubtful.empty()) return labels;
  const std::vector<cv::Vec3f> lab = ToLab(doubtful);
  for (size_t i = 0; i < lab.size(); ++i) {
    if (component_.dot(lab[i]) > threshold_) *doubtful_labels[i] = kPositivePixel;
  }
  return labels;
}

}  // namespace cdscore
