#pragma once

#include <span>
#include <vector>

#include "cdscore/stain/deconvolution.h"

namespace cdscore {

// The last bin of the lower class that gives two classes the greatest sum of entropies (Kapur).
int KapurThreshold(std::span<const double> histogram);

// Tells brown from blue and background, as the area study does: k-means in RGB, and within the
// darkest cluster a threshold on the second principal component of L*a*b*.
//
// That threshold splits the cluster even if it is all blue or all brown. So it decides only between
// pixels that the amount of DAB leaves in doubt.
class EntropyRule {
 public:
  // `sample` is not empty.
  explicit EntropyRule(const std::vector<cv::Vec3b>& sample);

  // As PixelLabels, before any cleaning.
  cv::Mat Label(const cv::Mat& rgb) const;

  // Darkest first.
  const std::array<cv::Vec3f, 3>& Centroids() const { return centroids_; }
  cv::Vec3f Component() const { return component_; }
  float Threshold() const { return threshold_; }

 private:
  void RefineCentroids(const std::vector<cv::Vec3b>& sample);
  int ClusterOf(cv::Vec3f pixel) const;

  std::array<cv::Vec3f, 3> centroids_;
  cv::Vec3f component_;
  float threshold_ = 0;
  DabChannel dab_;
};

}  // namespace cdscore
