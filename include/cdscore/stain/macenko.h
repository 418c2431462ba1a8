#pragma once

#include <opencv2/core.hpp>
#include <optional>

namespace cdscore {

// An H&E image's own stains, after Macenko et al. (2009).
struct StainBasis {
  cv::Vec3f haematoxylin;  // unit vectors of optical density
  cv::Vec3f eosin;
  cv::Vec2f strengths;  // the 99th percentile of each one's amount in the stained pixels
};

// The usual reference vectors, at the strength of an overview.
inline const StainBasis kReferenceStains{
    {0.5626F, 0.7201F, 0.4062F}, {0.2159F, 0.8012F, 0.5581F}, {1.5F, 0.9F}};

// From the pixels with a density of at least 0.15 in every colour. Nothing if there are too few, or
// they show only one stain.
std::optional<StainBasis> EstimateStains(const cv::Mat& rgb, cv::Vec3b glass);

// The image in the reference stains, on white.
cv::Mat Normalised(const cv::Mat& rgb, cv::Vec3b glass, const StainBasis& own);

}  // namespace cdscore
