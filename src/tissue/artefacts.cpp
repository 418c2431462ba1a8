#include "cdscore/tissue/artefacts.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "cdscore/image/morphology.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/stain/brown.h"
#include "cdscore/stain/optical_density.h"
#include "cdscore/stain/stain_kind.h"

namespace cdscore {
namespace {

float Mean(cv::Vec3f density) { return (density[0] + density[1] + density[2]) / 3; }

// The density of the brightest pixel near. Ink and folds darken the gaps between cells too, which
// no strength of stain does.
cv::Vec3f FloorAt(const cv::Mat_<cv::Vec3b>& rgb, cv::Point at, int reach) {
  const cv::Mat_<cv::Vec3b> near =
      rgb(cv::Rect(at.x - reach, at.y - reach, 2 * reach + 1, 2 * reach + 1) &
          cv::Rect({}, rgb.size()));
  const auto brightest = std::max_element(near.begin(), near.end(),
                                          [](cv::Vec3b a, cv::Vec3b b) { return a[1] < b[1]; });
  return DensityOf(*brightest, kStandardGlass);
}

bool IsBlueInk(cv::Vec3f density) { return density[0] > 1 && density[2] < 0.3F * density[0]; }

bool IsBlack(cv::Vec3b pixel, Stain stain) {
  const auto [darkest, brightest] = std::minmax({pixel[0], pixel[1], pixel[2]});
  if (brightest >= 60) return false;
  if (stain == Stain::kHe) return brightest - darkest < 20;
  // The darkest DAB still lets red through, and the darkest haematoxylin blue.
  const int blue_over_red = pixel[2] - pixel[0];
  return brightest - darkest < 14 && blue_over_red > -7 && (blue_over_red < 7 || brightest < 35);
}

// What a pixel's colour suggests.
Artefact Suspicion(const cv::Mat_<cv::Vec3b>& rgb, cv::Point at, Stain stain) {
  const cv::Vec3b& pixel = rgb(at);
  const cv::Vec3f density = DensityOf(pixel, kStandardGlass);
  const auto [red, green, blue] = density.val;
  const auto [least, most] = std::minmax({red, green, blue});
  if (most < 0.35F) return Artefact::kNone;
  const bool green_ink = red > 1.6F * green + 0.1F && blue > 0.9F * green;
  const bool blue_ink = IsBlueInk(density) && IsBlueInk(FloorAt(rgb, at, 1));
  const bool red_ink =
      stain == Stain::kIhc && green > 0.6F && red < 0.3F * green && EosinIndex(density) > 0.6F;
  if (green_ink || blue_ink || red_ink) return Artefact::kInk;

  if (IsBlack(pixel, stain)) return Artefact::kPigment;
  // Carbon absorbs all colours alike, and lies in grains.
  const float mean = Mean(density);
  const bool neutral = std::abs(green - red) < 0.07F * mean && blue > red - 0.05F * mean &&
                       blue < red + 0.17F * mean;
  if (neutral && mean > 0.5F && Mean(FloorAt(rgb, at, 2)) < 0.6F * mean) return Artefact::kPigment;

  // Lymphoid tissue in a strong H&E is as dark as a fold is on IHC.
  const float fold_density = stain == Stain::kIhc ? 1.05F : 1.9F;
  const bool dark_violet =
      pixel[2] > pixel[0] + 4 && mean > fold_density && least > 0.6F * fold_density;
  const bool is_fold = dark_violet && Mean(FloorAt(rgb, at, 1)) > 0.85F * fold_density;
  return is_fold ? Artefact::kFold : Artefact::kNone;
}

// A patch is where that share of the pixels within the reach is suspect.
struct PatchRule {
  Artefact artefact;
  Microns reach;
  double min_share;
  double min_mm2;
  Microns rim;  // how far it spoils the tissue around it
};

// Later rules overwrite earlier ones. A single dark nucleus passes none of them.
constexpr std::array kRules = {PatchRule{Artefact::kFold, {12}, 0.8, 0.003, {12}},
                               PatchRule{Artefact::kPigment, {8}, 0.3, 0.0005, {4}},
                               PatchRule{Artefact::kInk, {8}, 0.7, 0.002, {12}}};

cv::Mat Patches(const cv::Mat& suspects, const PatchRule& rule, Mpp mpp) {
  const int side = 2 * std::max(cvRound(mpp.ToPixels(rule.reach)), 1) + 1;
  cv::Mat patches;
  cv::blur(suspects, patches, {side, side});
  patches = patches >= 255 * rule.min_share;
  DropSmallParts(patches, mpp.FromMm2(rule.min_mm2));
  return cv::hasNonZero(patches) ? Dilated(patches, mpp.ToPixels(rule.rim) + 0.3) : patches;
}

cv::Mat DarkBrown(const cv::Mat& rgb) {
  constexpr int kBrightestGreen = 150;
  cv::Mat_<uint8_t> brown(rgb.size());
  tbb::parallel_for(0, rgb.rows, [&](int y) {
    const auto* row = rgb.ptr<cv::Vec3b>(y);
    std::transform(row, row + rgb.cols, brown[y], [](const cv::Vec3b& pixel) {
      return IsBrown(pixel) && pixel[1] < kBrightestGreen ? 255 : 0;
    });
  });
  return brown;
}

// Dense clusters of T cells can be as black as pigment, and leaving them out would lower the
// density. Strong DAB shows by its brown edge. A black chromogen shows by the single black cells
// all over a slide that has little brown, or by its sheer amount. Then only solid black is pigment.
cv::Mat PigmentPatchesOnIhc(const cv::Mat& rgb, const cv::Mat& tissue, cv::Mat suspects,
                            const PatchRule& rule, Mpp mpp) {
  constexpr double kMinScatteredShare = 0.001;
  constexpr double kMaxPigmentShare = 0.15;
  const cv::Mat brown = DarkBrown(rgb) & tissue;
  const bool has_little_brown = 4 * cv::countNonZero(suspects) > cv::countNonZero(brown);
  suspects &= ~Dilated(brown, 1.5);
  cv::Mat patches = Patches(suspects, rule, mpp);
  const int area = cv::countNonZero(tissue);
  // A small field may well be all ink.
  if (!has_little_brown || mpp.ToMm2(area) < 0.02) return patches;
  cv::Mat dark;
  cv::inRange(rgb, cv::Scalar::all(0), cv::Scalar::all(100), dark);
  const int scattered = cv::countNonZero(suspects & dark & ~Dilated(patches, mpp.ToPixels({30})));
  if (scattered < kMinScatteredShare * area && cv::countNonZero(patches) < kMaxPigmentShare * area)
    return patches;
  return Patches(Opened(suspects, mpp.ToPixels({20})), rule, mpp);
}

// A pen is on the coverslip and out of focus, so its pale edge on the glass would pass for a strip
// of tissue without cells.
void AddPenHalo(cv::Mat& found, const cv::Mat& tissue, Mpp mpp) {
  const cv::Mat ink = found == static_cast<int>(Artefact::kInk);
  if (!cv::hasNonZero(ink)) return;
  const cv::Mat rest = tissue & (found == 0);
  const cv::Mat thin = rest & ~Opened(rest, mpp.ToPixels({46}));
  found.setTo(static_cast<int>(Artefact::kInk), thin & Dilated(ink, mpp.ToPixels({90})));
}

}  // namespace

std::string Name(Artefact artefact) {
  static constexpr std::array kNames = {"none", "ink", "pigment", "fold", "blur"};
  return kNames.at(static_cast<size_t>(artefact));
}

cv::Mat FindArtefacts(const Overview& overview, const Mask& tissue, Stain stain) {
  const cv::Mat_<cv::Vec3b> rgb = overview.rgb;
  cv::Mat suspected = cv::Mat::zeros(overview.rgb.size(), CV_8U);
  tbb::parallel_for(0, suspected.rows, [&](int y) {
    for (int x = 0; x < suspected.cols; ++x) {
      if (tissue.pixels.at<uint8_t>(y, x) == 0) continue;
      suspected.at<uint8_t>(y, x) = static_cast<uint8_t>(Suspicion(rgb, {x, y}, stain));
    }
  });
  cv::Mat found = cv::Mat::zeros(suspected.size(), CV_8U);
  for (const PatchRule& rule : kRules) {
    const cv::Mat suspects = suspected == static_cast<int>(rule.artefact);
    if (!cv::hasNonZero(suspects)) continue;
    const cv::Mat patches =
        rule.artefact == Artefact::kPigment && stain == Stain::kIhc
            ? PigmentPatchesOnIhc(rgb, tissue.pixels, suspects, rule, overview.mpp)
            : Patches(suspects, rule, overview.mpp);
    found.setTo(static_cast<int>(rule.artefact), patches & tissue.pixels);
  }
  // Black over a wide stretch is a pen's, not the lung's.
  cv::Mat pen = found == static_cast<int>(Artefact::kPigment);
  DropSmallParts(pen, overview.mpp.FromMm2(0.05));
  found.setTo(static_cast<int>(Artefact::kInk), pen);
  AddPenHalo(found, tissue.pixels, overview.mpp);
  return found;
}

}  // namespace cdscore
