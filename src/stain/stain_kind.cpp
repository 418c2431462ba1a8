#include "cdscore/stain/stain_kind.h"

#include <algorithm>

#include "cdscore/core/quantile.h"
#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/pixel_sample.h"

namespace cdscore {
namespace {

// A stride that leaves about 100,000 pixels to look at.
int StrideFor(double pixels) { return std::max(cvFloor(std::sqrt(pixels / 1e5)), 1); }

// Darker than 15 in any colour, a hue is mostly noise.
bool HasMuchChromogen(cv::Vec3b pixel, const StainAmounts& amounts) {
  return amounts.AnyChromogen() > std::max(0.7F, 0.8F * amounts.haematoxylin) &&
         std::min({pixel[0], pixel[1], pixel[2]}) > 15;
}

// The stained pixels of a tissue.
struct Hues {
  std::vector<double> densities;      // the mean of the three colours
  std::vector<double> eosin;          // the EosinIndex() of each
  std::vector<double> rednesses;      // of those with much chromogen
  std::vector<double> counterstains;  // the haematoxylin in those
  size_t tissue_pixels = 0;

  void Add(cv::Vec3b pixel, cv::Vec3b glass) {
    ++tissue_pixels;
    const cv::Vec3f density = DensityOf(pixel, glass);
    const StainAmounts amounts = StainAmounts::Of(density);
    if (HasMuchChromogen(pixel, amounts)) {
      rednesses.push_back(amounts.Redness());
      counterstains.push_back(amounts.haematoxylin);
    }
    const float mean = (density[0] + density[1] + density[2]) / 3;
    if (mean < 0.1F || mean > 1.8F) return;
    densities.push_back(mean);
    eosin.push_back(EosinIndex(density));
  }

  // The median over the pixels between those quantiles of density.
  double EosinBetween(double from, double to) const {
    const double lowest = Quantile(densities, from).value_or(0);
    const double highest = Quantile(densities, to).value_or(0);
    std::vector<double> chosen;
    for (size_t i = 0; i < densities.size(); ++i) {
      if (densities[i] >= lowest && densities[i] <= highest) chosen.push_back(eosin[i]);
    }
    return Quantile(std::move(chosen), 0.5).value_or(0);
  }

  // Of the tissue: the pixels with much chromogen of a Redness() in that range.
  double ShareOfRedness(double from, double to) const {
    const auto count = std::ranges::count_if(
        rednesses, [&](double redness) { return redness > from && redness < to; });
    return static_cast<double>(count) / static_cast<double>(tissue_pixels);
  }
};

}  // namespace

bool LooksFluorescent(const cv::Mat& rgb) {
  const int stride = StrideFor(static_cast<double>(rgb.total()));
  int seen = 0;
  int lacking_a_colour = 0;
  int black = 0;
  int bright = 0;
  int glowing = 0;
  for (int y = 0; y < rgb.rows; y += stride) {
    for (int x = 0; x < rgb.cols; x += stride) {
      const auto& pixel = rgb.at<cv::Vec3b>(y, x);
      const auto [darkest, brightest] = std::minmax({pixel[0], pixel[1], pixel[2]});
      if (darkest == 255) continue;  // not scanned
      ++seen;
      lacking_a_colour += darkest < 20 ? 1 : 0;
      black += brightest < 20 ? 1 : 0;
      bright += darkest > 100 ? 1 : 0;
      glowing += brightest > 40 && brightest > 4 * darkest ? 1 : 0;
    }
  }
  // A small field may lie wholly in black ink.
  if (seen < 2500 && glowing == 0) return false;
  // Some scanners leave the unscanned part black, but then the rest is bright.
  return lacking_a_colour > 0.6 * seen && black > 0.02 * seen && bright <= 0.05 * (seen - black);
}

float EosinIndex(cv::Vec3f density) {
  const auto [red, green, blue] = density.val;
  return 3 * (green - 0.75F * red - 0.25F * blue) / std::max(red + green + blue, 0.01F);
}

StainLook RecogniseStain(const cv::Mat& rgb, const cv::Mat& tissue, cv::Vec3b glass) {
  Hues hues;
  for (const cv::Vec3b& pixel : SamplePixels(rgb, tissue, 1e5)) hues.Add(pixel, glass);
  if (hues.eosin.size() < 20) return {};
  const Chromogens chromogens = Chromogens::Among(hues.rednesses, hues.tissue_pixels);
  // The median is under 0.35 on the DAB images that we have, and at least 0.39 on H&E.
  // The DAB images that come nearest are small fields.
  const double pink_above = rgb.total() < 1000 ? 0.39 : 0.33;
  const double eosin = Quantile(hues.eosin, 0.5).value_or(0);
  const double brown_share = hues.ShareOfRedness(-1, 0.2);
  // A violet counterstain is a little pink too, but has DAB beside it.
  const bool is_dab = eosin < 0.4 && brown_share > 0.004 && !chromogens.red;
  if (eosin <= pink_above || is_dab) return {Stain::kIhc, chromogens};

  const bool darkest_is_reddest = hues.EosinBetween(0.95, 1) > hues.EosinBetween(0, 0.5) + 0.13;
  // Blood is as dark and red as a chromogen, but has no nuclei.
  const bool on_nuclei = Quantile(hues.counterstains, 0.5) > 0.25;
  const bool is_red = chromogens.red && darkest_is_reddest && on_nuclei;
  // A red chromogen that fills the epithelium looks like eosin, but H&E has no such brown in it.
  const bool is_double =
      chromogens.AreTwo() && hues.ShareOfRedness(0.4, 2) > 0.15 && brown_share > 0.008;
  return {is_red || is_double ? Stain::kIhc : Stain::kHe, chromogens, /*pink=*/true};
}

}  // namespace cdscore
