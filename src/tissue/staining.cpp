#include "cdscore/tissue/staining.h"

#include <cmath>

#include "cdscore/core/quantile.h"
#include "cdscore/core/text.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/stain/optical_density.h"

namespace cdscore {
namespace {

std::optional<double> Median(std::vector<double> values) {
  const std::optional<double> median = Quantile(std::move(values), 0.5);
  return median ? std::optional(std::round(*median * 1000) / 1000) : std::nullopt;
}

}  // namespace

Staining JudgeStaining(const Overview& overview, const Cells& cells, Stain stain,
                       double tissue_mm2) {
  const cv::Matx33f unmix = MixingMatrix(kHaematoxylin, stain == Stain::kIhc ? kDab : kEosin).inv();
  std::vector<double> blue;
  std::vector<double> brown;
  for (const Cell& cell : cells) {
    const cv::Vec3f amounts =
        unmix *
        DensityOf(overview.rgb.at<cv::Vec3b>(overview.raster.PixelAt(cell.centre)), kStandardGlass);
    if (cell.type != CellClass::kImmune) blue.push_back(amounts[0]);
    if (cell.type == CellClass::kImmune && stain == Stain::kIhc) brown.push_back(amounts[1]);
  }
  Staining staining{Median(std::move(blue)), Median(std::move(brown))};
  const auto warn_if_weak = [&](std::optional<double> density, double least,
                                const std::string& what) {
    if (density && *density < least) {
      staining.warnings.push_back(
          Format("The {} is weak (optical density {}), so cells may be missed; check the staining.",
                 what, FormatNumber(*density, 2)));
    }
  };
  warn_if_weak(staining.haematoxylin, 0.2, "haematoxylin");
  warn_if_weak(staining.dab, 0.35, "DAB");
  // Less tissue than this may well hold no nucleus.
  if (tissue_mm2 < 0.2) return staining;
  if (static_cast<double>(cells.size()) < 100 * tissue_mm2) {
    staining.warnings.emplace_back(
        "The tissue has under 100 cells per mm2; check the counterstain, the focus and --mpp.");
  }
  return staining;
}

}  // namespace cdscore
