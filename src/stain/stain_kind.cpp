#include "cdscore/stain/stain_kind.h"

#include <algorithm>

namespace cdscore {
namespace {

// A stride that leaves about 100,000 pixels to look at.
int StrideFor(double pixels) { return std::max(cvFloor(std::sqrt(pixels / 1e5)), 1); }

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
      bright += darkest > 150 ? 1 : 0;
      glowing += brightest > 40 && brightest > 4 * darkest ? 1 : 0;
    }
  }
  // A small field may lie wholly in black ink.
  if (seen < 2500 && glowing == 0) return false;
  // Some scanners leave the unscanned part black, but then the rest is bright.
  return lacking_a_colour > 0.6 * seen && black > 0.02 * seen && bright <= 0.05 * (seen - black);
}

cv::Vec3f DensityOf(cv::Vec3b pixel, cv::Vec3b glass) {
  static const std::array<float, 256> kLog = [] {
    std::array<float, 256> table{};
    for (int i = 0; i < 256; ++i) table[i] = static_cast<float>(std::log(i + 1));
    return table;
  }();
  return {kLog[glass[0]] - kLog[pixel[0]], kLog[glass[1]] - kLog[pixel[1]],
          kLog[glass[2]] - kLog[pixel[2]]};
}

float EosinIndex(cv::Vec3f density) {
  const auto [red, green, blue] = density.val;
  return 3 * (green - 0.75F * red - 0.25F * blue) / std::max(red + green + blue, 0.01F);
}

std::optional<Stain> RecogniseStain(const cv::Mat& rgb, const cv::Mat& tissue, cv::Vec3b glass) {
  // The median is at most 0.25 on the IHC images that we have, and at least 0.42 on H&E.
  // The IHC images that come nearest are small fields.
  const float eosin_above = rgb.total() < 1000 ? 0.39F : 0.33F;
  const int stride = StrideFor(cv::countNonZero(tissue));
  int stained = 0;
  int with_eosin = 0;
  for (int y = 0; y < rgb.rows; y += stride) {
    for (int x = 0; x < rgb.cols; x += stride) {
      if (tissue.at<uint8_t>(y, x) == 0) continue;
      const cv::Vec3f density = DensityOf(rgb.at<cv::Vec3b>(y, x), glass);
      const float mean = (density[0] + density[1] + density[2]) / 3;
      if (mean < 0.1F || mean > 1.8F) continue;
      ++stained;
      with_eosin += EosinIndex(density) > eosin_above ? 1 : 0;
    }
  }
  if (stained < 20) return std::nullopt;
  return 2 * with_eosin > stained ? Stain::kHe : Stain::kIhc;
}

}  // namespace cdscore
