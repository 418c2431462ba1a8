#include "cdscore/tissue/staining.h"

#include <algorithm>

#include "cdscore/core/text.h"
#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/stain_kind.h"

namespace cdscore {
namespace {

std::optional<double> Median(std::vector<float>& values) {
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return std::round(*middle * 1000.0) / 1000;
}

}  // namespace

Staining JudgeStaining(const Overview& overview, cv::Vec3b glass, const Cells& cells, Stain stain,
                       double tissue_mm2) {
  const cv::Matx33f unmix = MixingMatrix(kHaematoxylin, stain == Stain::kIhc ? kDab : kEosin).inv();
  std::vector<float> blue;
  std::vector<float> brown;
  for (const Cell& cell : cells) {
    const cv::Vec3f amounts =
        unmix * DensityOf(overview.rgb.at<cv::Vec3b>(overview.raster.PixelAt(cell.centre)), glass);
    if (cell.type != CellClass::kImmune) blue.push_back(amounts[0]);
    if (cell.type == CellClass::kImmune && stain == Stain::kIhc) brown.push_back(amounts[1]);
  }
  Staining staining{Median(blue), Median(brown)};
  const auto warn_if_weak = [&](std::optional<double> density, double least,
                                const std::string& what) {
    if (density && *density < least) {
      staining.warnings.push_back("The " + what + " is weak (optical density " +
                                  FormatNumber(*density, 2) +
                                  "), so cells may be missed; check the staining.");
    }
  };
  warn_if_weak(staining.haematoxylin, 0.2, "haematoxylin");
  warn_if_weak(staining.dab, 0.35, "DAB");
  // Less tissue than this may well hold no T cell, or no nucleus.
  if (tissue_mm2 < 0.2) return staining;
  if (static_cast<double>(cells.size()) < 100 * tissue_mm2) {
    staining.warnings.emplace_back(
        "The tissue has under 100 cells per mm2; check the counterstain, the focus and --mpp.");
  } else if (stain == Stain::kIhc && 1000 * brown.size() < cells.size()) {
    staining.warnings.emplace_back(
        "Under 0.1% of the cells are stained as immune: an immune desert, or failed staining; "
        "check the control.");
  }
  return staining;
}

}  // namespace cdscore
