#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace cdscore {

// Ruifrok and Johnston's stain vectors: optical density in red, green and blue.
inline const cv::Vec3f kHaematoxylin{0.65F, 0.70F, 0.29F};
inline const cv::Vec3f kEosin{0.07F, 0.99F, 0.11F};
inline const cv::Vec3f kDab{0.27F, 0.57F, 0.78F};

// A pixel's optical density against the glass, as a natural logarithm.
cv::Vec3f DensityOf(cv::Vec3b pixel, cv::Vec3b glass);
// The natural logarithm of white over the pixel, as three floats.
cv::Mat ToOpticalDensity(const cv::Mat& rgb);
// The same, less that of the glass.
cv::Mat ToOpticalDensity(const cv::Mat& rgb, cv::Vec3b glass);
// The share of light that passes, from 0 to 1.
cv::Mat ToTransmission(const cv::Mat& density);

// For cv::transform: takes amounts of two stains, and of what neither explains, to density.
cv::Matx33f MixingMatrix(cv::Vec3f first, cv::Vec3f second);

// The amount of DAB beside haematoxylin.
float DabIn(cv::Vec3f density);

// The principal components of some colours as rows, the largest first.
cv::Matx33d PrincipalAxes(const std::vector<cv::Vec3f>& colours);

}  // namespace cdscore
