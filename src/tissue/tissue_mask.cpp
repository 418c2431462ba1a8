#include "cdscore/tissue/tissue_mask.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "cdscore/image/morphology.h"
#include "cdscore/slide/white_balance.h"

namespace cdscore {
namespace {

constexpr Microns kWidestCrack{30};
constexpr double kSmallestPieceMm2 = 0.004;

int Spread(int a, int b, int c) { return std::max({a, b, c}) - std::min({a, b, c}); }

// In grey levels below the glass.
constexpr int kMinDimming = 3;
constexpr int kMinColour = 6;
constexpr int kMinStructure = 4;
constexpr int kDarkBeyondDoubt = 45;
constexpr int kStructureReach = 3;

// Marks what differs from the glass in `evidence`, and in `featureless` the part of it that has no
// fine structure near.
void MarkEvidence(const cv::Mat& rgb, cv::Mat evidence, cv::Mat featureless, int skipped_rows) {
  const cv::Vec3b glass = kStandardGlass;
  cv::Mat_<uint8_t> dimming(rgb.size());
  cv::Mat_<uint8_t> colour(rgb.size());
  for (int y = 0; y < rgb.rows; ++y) {
    const auto* pixel = rgb.ptr<cv::Vec3b>(y);
    for (int x = 0; x < rgb.cols; ++x) {
      const auto below = [&](int channel) {
        return std::max(glass[channel] - pixel[x][channel], 0);
      };
      dimming(y, x) = static_cast<uint8_t>((below(0) + 2 * below(1) + below(2)) / 4);
      colour(y, x) = static_cast<uint8_t>(Spread(below(0), below(1), below(2)));
    }
  }
  // Thin dark things stand out of an opening; a smudge, or the edge of an unscanned block, does
  // not.
  cv::Mat structure;
  const int side = 2 * kStructureReach + 1;
  cv::morphologyEx(dimming, structure, cv::MORPH_TOPHAT, cv::Mat::ones(side, side, CV_8U));
  // JPEG smears colour and ripples over the glass next to stain, in proportion to that stain.
  cv::Mat nearby;
  cv::dilate(dimming, nearby, cv::Mat::ones(side, side, CV_8U));
  const cv::Mat found =
      ((colour >= kMinColour) | (structure >= kMinStructure) | (dimming >= kDarkBeyondDoubt)) &
      (dimming >= kMinDimming) & (dimming > nearby / 7);
  const cv::Range rows(skipped_rows, skipped_rows + evidence.rows);
  found.rowRange(rows).copyTo(evidence);
  cv::dilate(structure, structure, cv::Mat::ones(side, side, CV_8U));
  cv::bitwise_and(evidence, structure.rowRange(rows) < kMinStructure, featureless);
}

// Takes wide featureless stretches out of the evidence, unless tissue surrounds them, as it does
// colloid or a cyst's fluid.
void DropBackdrop(cv::Mat& evidence, cv::Mat featureless, Mpp mpp) {
  constexpr double kSmallestMm2 = 0.01;
  // Where nuclei are not resolved, dense tissue is featureless too, and only a border is sure.
  const bool resolves_nuclei = mpp < Mpp{8};
  const cv::Rect inner(1, 1, evidence.cols - 2, evidence.rows - 2);
  const auto is_inside = [&](cv::Rect bounds) { return (bounds & inner) == bounds; };
  DropParts(featureless, [&](int area, cv::Rect bounds) {
    return area < mpp.FromMm2(kSmallestMm2) || (!resolves_nuclei && is_inside(bounds));
  });
  if (!cv::hasNonZero(featureless)) return;
  const cv::Mat backdrop = Dilated(featureless, kStructureReach + 1);
  cv::Mat outside = ~Closed(Opened(evidence & ~backdrop, 1.5), mpp.ToPixels(kWidestCrack) / 2);
  DropParts(outside, [&](int /*area*/, cv::Rect bounds) { return is_inside(bounds); });
  evidence.setTo(0, backdrop & outside);
}

// Fat shows only as a net of membranes, whose meshes are far wider than a crack.
cv::Mat FindFat(const cv::Mat& evidence, Mpp fine) {
  if (std::min(evidence.cols, evidence.rows) < 2) return evidence;
  const cv::Size size = evidence.size() / 2;
  const Mpp mpp{2 * fine.value};
  cv::Mat cover;
  cv::resize(evidence(cv::Rect({}, size * 2)), cover, size, 0, 0, cv::INTER_AREA);
  const cv::Mat solid = Opened(cover > 127, mpp.ToPixels({18}));
  cv::Mat strands = (cover > 0) & ~Dilated(solid, mpp.ToPixels({18}));
  DropParts(strands, [&](int /*area*/, cv::Rect bounds) {
    return std::max(bounds.width, bounds.height) < mpp.ToPixels({35});
  });
  cv::Mat fat = Opened(Closed(strands, mpp.ToPixels({55})), mpp.ToPixels({35}));
  DropSmallParts(fat, mpp.FromMm2(0.02));
  cv::resize(fat, fat, evidence.size(), 0, 0, cv::INTER_NEAREST);
  return fat;
}

}  // namespace

Mask FindTissue(const Overview& overview) {
  const cv::Mat& rgb = overview.rgb;
  cv::Mat mask(rgb.size(), CV_8U);
  cv::Mat featureless(rgb.size(), CV_8U);
  constexpr int kBandRows = 128;
  constexpr int kBandMargin = 3 * kStructureReach;
  tbb::parallel_for(0, rgb.rows, kBandRows, [&](int top) {
    const int bottom = std::min(top + kBandRows, rgb.rows);
    const int first = std::max(top - kBandMargin, 0);
    MarkEvidence(rgb.rowRange(first, std::min(bottom + kBandMargin, rgb.rows)),
                 mask.rowRange(top, bottom), featureless.rowRange(top, bottom), top - first);
  });
  DropBackdrop(mask, std::move(featureless), overview.mpp);

  const auto total = static_cast<double>(mask.total());
  mask |= FindFat(mask, overview.mpp);
  mask = Closed(mask, overview.mpp.ToPixels(kWidestCrack) / 2 + 0.4);
  FillSmallHoles(mask, overview.mpp.FromMm2(kLargestLumenMm2));
  // Hairs, scratches and the coverslip's edge are thin.
  mask = Opened(mask, overview.mpp.ToPixels({8}));
  DropSmallParts(mask, std::min(overview.mpp.FromMm2(kSmallestPieceMm2), total / 20));
  return {overview.raster, mask};
}

}  // namespace cdscore
