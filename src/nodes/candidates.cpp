#include "cdscore/nodes/candidates.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "cdscore/nodes/shape.h"

namespace cdscore {
namespace {

// The first six features. The entropy is that of 32 bins from 0.5 to 1, in bits.
std::array<double, 6> Statistics(const cv::Mat_<float>& probabilities,
                                 const cv::Mat_<uint8_t>& mask) {
  const double mean = cv::mean(probabilities, mask)[0];
  const double share = 1.0 / cv::countNonZero(mask);
  cv::Vec<double, 5> means;
  std::array<double, 32> histogram{};
  for (int y = 0; y < mask.rows; ++y) {
    for (int x = 0; x < mask.cols; ++x) {
      if (mask(y, x) == 0) continue;
      const double value = probabilities(y, x);
      const double off = value - mean;
      means += cv::Vec<double, 5>(std::log(value), 1 / value, off * off, off * off * off,
                                  off * off * off * off) *
               share;
      histogram.at(std::clamp(cvFloor((value - 0.5) * 64), 0, 31)) += share;
    }
  }
  double entropy = 0;
  for (const double part : histogram) entropy -= part > 0 ? part * std::log2(part) : 0;
  const double variance = std::max(means[2], 1e-12);
  return {std::exp(means[0]),
          1 / means[1],
          std::sqrt(variance),
          entropy,
          means[3] / std::pow(variance, 1.5),
          means[4] / (variance * variance) - 3};
}

void Describe(Candidate& candidate, const cv::Mat& probabilities, Mpp mpp, size_t candidates) {
  const ShapeMeasures shape = ShapeMeasures::Of(candidate.mask);
  const Point corner = {1.0 * candidate.bounds.x, 1.0 * candidate.bounds.y};
  for (const Point vertex : shape.hull) candidate.hull.push_back(vertex + corner);
  const double mm = mpp.value / 1000;
  const double perimeter = std::max(shape.perimeter, 1.0);
  const double diameter = 2 * std::sqrt(shape.area / std::numbers::pi);
  const double flatness = std::max(shape.minor_axis, 1.0) / std::max(shape.major_axis, 1.0);
  const auto [geometric, harmonic, deviation, entropy, skewness, kurtosis] =
      Statistics(probabilities(candidate.bounds), candidate.mask);
  candidate.features = {geometric,
                        harmonic,
                        deviation,
                        entropy,
                        skewness,
                        kurtosis,
                        shape.area,
                        static_cast<double>(candidates),
                        4 * std::numbers::pi * shape.area / (perimeter * perimeter),
                        perimeter / (std::numbers::pi * diameter),
                        mpp.ToMm2(shape.area),
                        perimeter * mm,
                        (corner.x + shape.centroid.x) / probabilities.cols,
                        (corner.y + shape.centroid.y) / probabilities.rows,
                        shape.orientation,
                        shape.major_axis * mm,
                        shape.minor_axis * mm,
                        diameter * mm,
                        shape.extent,
                        shape.solidity,
                        std::sqrt(1 - flatness * flatness),
                        1 / flatness,
                        perimeter / shape.area};
}

}  // namespace

std::vector<Candidate> FindCandidates(const cv::Mat& probabilities, Mpp mpp, double min_mm2) {
  cv::Mat parts;
  cv::Mat_<int> statistics;
  cv::Mat centroids;
  const int count =
      cv::connectedComponentsWithStats(probabilities > 0.5, parts, statistics, centroids);
  std::vector<Candidate> candidates;
  for (int part = 1; part < count; ++part) {
    const int* entry = statistics[part];
    if (mpp.ToMm2(entry[cv::CC_STAT_AREA]) < min_mm2) continue;
    const cv::Rect bounds(entry[cv::CC_STAT_LEFT], entry[cv::CC_STAT_TOP], entry[cv::CC_STAT_WIDTH],
                          entry[cv::CC_STAT_HEIGHT]);
    candidates.push_back({bounds, parts(bounds) == part});
  }
  for (Candidate& candidate : candidates)
    Describe(candidate, probabilities, mpp, candidates.size());
  return candidates;
}

}  // namespace cdscore
