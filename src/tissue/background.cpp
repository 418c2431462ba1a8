#include "cdscore/tissue/background.h"

#include "cdscore/core/quantile.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/pixel_sample.h"

#include <algorithm>
#include <cmath>

namespace cdscore {

Recolouring WithoutBackground(const Overview& overview, const Mask& tissue) {
  // A grey counterstain unmixes to this much DAB.
  constexpr double kUsual = 0.08;
  constexpr double kHeaviest = 0.6;
  std::vector<double> amounts;
  for (const cv::Vec3b& pixel : SamplePixels(overview.rgb, tissue.pixels, 20'000))
    amounts.push_back(DabIn(DensityOf(pixel, kStandardGlass)));
  const double wash = std::min(Quantile(std::move(amounts), 0.1).value_or(0) - kUsual, kHeaviest);
  if (wash <= 0) return {};
  cv::Vec3d washed_glass;
  for (int i = 0; i < 3; ++i) washed_glass[i] = kStandardGlass[i] * std::exp(-wash * kDab[i]);
  return [glass = cv::Vec3b(washed_glass)](const cv::Mat& rgb) { Balance(rgb, glass); };
}

}  // namespace cdscore
