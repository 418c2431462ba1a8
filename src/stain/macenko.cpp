#include "cdscore/stain/macenko.h"

#include <algorithm>
#include <vector>

#include "cdscore/stain/optical_density.h"

#include "cdscore/core/quantile.h"

namespace cdscore {
namespace {

template <typename Key>
float QuantileOf(const std::vector<cv::Vec3f>& densities, double share, Key key) {
  std::vector<double> values(densities.size());
  std::ranges::transform(densities, values.begin(), key);
  return static_cast<float>(Quantile(std::move(values), share).value_or(0));
}

// Its first two rows are the least-squares amounts.
cv::Matx33f Unmixing(const StainBasis& basis) {
  return MixingMatrix(basis.haematoxylin, basis.eosin).inv();
}

}  // namespace

std::optional<StainBasis> EstimateStains(const cv::Mat& rgb, cv::Vec3b glass) {
  constexpr float kMinDensity = 0.15F;
  std::vector<cv::Vec3f> stained;
  for (const cv::Vec3b& pixel : cv::Mat_<cv::Vec3b>(rgb)) {
    const cv::Vec3f density = DensityOf(pixel, glass);
    if (std::min({density[0], density[1], density[2]}) >= kMinDensity) stained.push_back(density);
  }
  if (stained.size() < 100) return std::nullopt;
  const cv::Matx33d axes = PrincipalAxes(stained);
  const cv::Vec3f first = cv::Vec3d(axes.row(0).val) * (axes(0, 1) < 0 ? -1.0 : 1.0);
  const cv::Vec3f second = cv::Vec3d(axes.row(1).val);
  const auto extreme = [&](double share) {
    const float angle = QuantileOf(stained, share, [&](cv::Vec3f density) {
      return std::atan2(density.dot(second), density.dot(first));
    });
    return first * std::cos(angle) + second * std::sin(angle);
  };
  StainBasis basis{extreme(0.01), extreme(0.99)};
  if (basis.haematoxylin[0] < basis.eosin[0]) std::swap(basis.haematoxylin, basis.eosin);
  if (cv::norm(basis.haematoxylin - basis.eosin) < 0.02) return std::nullopt;
  const cv::Matx33f unmixing = Unmixing(basis);
  for (int stain = 0; stain < 2; ++stain)
    basis.strengths[stain] = std::max(
        QuantileOf(stained, 0.99, [&](cv::Vec3f density) { return (unmixing * density)[stain]; }),
        0.01F);
  return basis;
}

cv::Mat Normalised(const cv::Mat& rgb, cv::Vec3b glass, const StainBasis& own) {
  const StainBasis& reference = kReferenceStains;
  const cv::Matx33f scale = cv::Matx33f::diag(
      {reference.strengths[0] / own.strengths[0], reference.strengths[1] / own.strengths[1], 0});
  cv::Mat density = ToOpticalDensity(rgb, glass);
  cv::transform(density, density,
                MixingMatrix(reference.haematoxylin, reference.eosin) * scale * Unmixing(own));
  cv::Mat normalised;
  ToTransmission(density).convertTo(normalised, CV_8U, 255);
  return normalised;
}

}  // namespace cdscore
