#include "cdscore/tissue/artefacts.h"

#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "cdscore/slide/morphology.h"
#include "cdscore/stain/stain_kind.h"

namespace cdscore {
namespace {

// What a pixel's colour alone suggests.
Artefact Suspicion(cv::Vec3b pixel, cv::Vec3b glass, Stain stain) {
  const cv::Vec3f density = DensityOf(pixel, glass);
  const auto [red, green, blue] = density.val;
  const auto [least, most] = std::minmax({red, green, blue});
  if (most < 0.35F) return Artefact::kNone;
  const bool green_ink = red > 1.6F * green + 0.1F && blue > 0.9F * green;
  const bool blue_ink = red > 1.3F && blue < 0.3F * red;
  const bool red_ink =
      stain == Stain::kIhc && green > 0.6F && red < 0.3F * green && EosinIndex(density) > 0.6F;
  if (green_ink || blue_ink || red_ink) return Artefact::kInk;
  const float mean = (red + green + blue) / 3;
  // Carbon absorbs all colours alike; the darkest DAB still lets red through.
  const bool neutral = std::abs(green - red) < 0.07F * mean && blue > red - 0.05F * mean &&
                       blue < red + 0.17F * mean;
  const auto [darkest, brightest] = std::minmax({pixel[0], pixel[1], pixel[2]});
  const bool black = stain == Stain::kHe ? brightest < 60 && brightest - darkest < 20
                                         : brightest < 60 && brightest - darkest < 14 &&
                                               (pixel[0] < pixel[1] + 7 || pixel[0] < pixel[2] + 6);
  if (black || (neutral && mean > 0.5F)) return Artefact::kPigment;
  // Lymphoid tissue in a strong H&E is as dark as a fold is on IHC.
  const float fold_density = stain == Stain::kIhc ? 1.05F : 1.9F;
  const bool violet = pixel[2] > pixel[0] + 4;
  return violet && mean > fold_density && least > 0.6F * fold_density ? Artefact::kFold
                                                                      : Artefact::kNone;
}

// A patch is where that share of the pixels within the reach is suspect.
struct PatchRule {
  Artefact artefact;
  Microns reach;
  double least_share;
  double least_mm2;
  Microns rim;  // how far it spoils the tissue around it
};

// Later rules overwrite earlier ones. A single dark nucleus passes none of them.
constexpr std::array kRules = {PatchRule{Artefact::kFold, {12}, 0.8, 0.003, {12}},
                               PatchRule{Artefact::kPigment, {8}, 0.3, 0.0005, {4}},
                               PatchRule{Artefact::kInk, {8}, 0.7, 0.002, {12}}};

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

cv::Mat FindArtefacts(const Overview& overview, const Tissue& tissue, Stain stain) {
  cv::Mat suspected = cv::Mat::zeros(overview.rgb.size(), CV_8U);
  tbb::parallel_for(0, suspected.rows, [&](int y) {
    for (int x = 0; x < suspected.cols; ++x) {
      if (tissue.mask.pixels.at<uint8_t>(y, x) == 0) continue;
      suspected.at<uint8_t>(y, x) =
          static_cast<uint8_t>(Suspicion(overview.rgb.at<cv::Vec3b>(y, x), tissue.glass, stain));
    }
  });
  cv::Mat found = cv::Mat::zeros(suspected.size(), CV_8U);
  for (const PatchRule& rule : kRules) {
    cv::Mat patches = suspected == static_cast<int>(rule.artefact);
    if (!cv::hasNonZero(patches)) continue;
    const int side = 2 * std::max(cvRound(overview.mpp.ToPixels(rule.reach)), 1) + 1;
    cv::blur(patches, patches, {side, side});
    patches = patches >= 255 * rule.least_share;
    DropSmallParts(patches, overview.mpp.FromMm2(rule.least_mm2));
    if (!cv::hasNonZero(patches)) continue;
    found.setTo(static_cast<int>(rule.artefact),
                Dilated(patches, overview.mpp.ToPixels(rule.rim) + 0.3) & tissue.mask.pixels);
  }
  // Black over a wide stretch is a pen's, not the lung's.
  cv::Mat pen = found == static_cast<int>(Artefact::kPigment);
  DropSmallParts(pen, overview.mpp.FromMm2(0.05));
  found.setTo(static_cast<int>(Artefact::kInk), pen);
  AddPenHalo(found, tissue.mask.pixels, overview.mpp);
  return found;
}

}  // namespace cdscore
