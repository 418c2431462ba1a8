#include "cdscore/tissue/slide_checks.h"

#include <algorithm>
#include <numeric>

#include "cdscore/core/quantile.h"
#include "cdscore/core/text.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/pixel_sample.h"

#include "cdscore/stain/brown.h"

namespace cdscore {

StainedArea StainedArea::Of(const Overview& overview, const Mask& tissue) {
  constexpr double kPlain = 0.6;
  constexpr double kPossible = 0.15;
  const int tissue_pixels = cv::countNonZero(tissue.pixels);
  std::vector<double> all;
  std::vector<double> brown;
  for (const cv::Vec3b& pixel : SamplePixels(overview.rgb, tissue.pixels, 1e5)) {
    const float dab = DabIn(DensityOf(pixel, kStandardGlass));
    all.push_back(dab);
    if (IsBrown(pixel)) brown.push_back(dab);
  }
  if (all.empty()) return {};
  const double pixel_mm2 = overview.mpp.ToMm2(tissue_pixels) / static_cast<double>(all.size());
  const auto area_above = [&](const std::vector<double>& amounts, double least) {
    const auto count = std::ranges::count_if(amounts, [&](double dab) { return dab > least; });
    return pixel_mm2 * static_cast<double>(count);
  };
  const double background = std::max(Quantile(all, 0.25).value_or(0), 0.0);
  return {area_above(brown, background + kPlain), area_above(all, background + kPossible)};
}

std::optional<std::string> CheckCountAgainstStain(const PerClass<int64_t>& counts,
                                                  const StainedArea& stained) {
  constexpr double kCellMm2 = 50e-6;
  // Fewer cells than this contradict nothing.
  constexpr double kFewestStained = 60;
  constexpr double kManyCells = 300;
  constexpr double kMaxDisagreement = 5;
  const auto immune = static_cast<double>(counts[Index(CellClass::kImmune)]);
  const auto cells = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  const double at_least = stained.plain_mm2 / kCellMm2;
  const double at_most = stained.possible_mm2 / kCellMm2;
  if (at_least > kFewestStained && at_least > kMaxDisagreement * immune) {
    return Format(
        "The stained area would hold about {} cells, but {} were counted as immune. Check that the "
        "stain is on lymphocytes, and that they are marked in the report.",
        Readable(at_least, 0), Readable(immune, 0));
  }
  if (immune > kFewestStained && immune > kMaxDisagreement * at_most) {
    return Format(
        "{} cells were counted as immune, but the stained area would hold only about {}. Check "
        "that the marked cells are stained.",
        Readable(immune, 0), Readable(at_most, 0));
  }
  // The network takes a few dark nuclei for stained ones, so a slide may lack stain and not show
  // it.
  const bool has_no_stain =
      at_most < 1e-3 * cells || (at_least < 1e-3 * cells && immune < 0.01 * cells);
  if (cells >= kManyCells && (immune < 1e-3 * cells || has_no_stain)) {
    return Format(
        "Next to none of the {} cells is stained: the staining failed, or this is an immune "
        "desert. Check the control.",
        Readable(cells, 0));
  }
  return std::nullopt;
}

std::optional<std::string> CheckNucleusSize(Microns size, Mpp mpp, bool immune_ihc) {
  const auto [smallest, largest] = immune_ihc ? std::pair(4.4, 10.5) : std::pair(3.7, 15.0);
  if (size.value >= smallest && size.value <= largest) return std::nullopt;
  return Format(
      "At {} um/px the nuclei are {:.1f} um across, where {} to {} is usual. Check the resolution, "
      "and give the true one with --mpp.",
      FormatNumber(mpp.value, 4), size.value, smallest, largest);
}

}  // namespace cdscore
