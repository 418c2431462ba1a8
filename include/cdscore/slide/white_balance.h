#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace cdscore {

// The colour that glass has once a slide is balanced. It is the usual one of scanners, and leaves
// room for noise below white.
inline const cv::Vec3b kStandardGlass = cv::Vec3b::all(243);

// Scales each colour so that `glass` becomes kStandardGlass. That undoes any lamp and any tint.
void Balance(const cv::Mat& rgb, cv::Vec3b glass);

// The light that falls through the gaps of a tissue, for an image with no bare glass. The
// `fields` resolve cells. It is kStandardGlass if they are too dark to have gaps.
cv::Vec3b ColourOfGaps(const std::vector<cv::Mat>& fields);

// The median of each colour over the pixels that are about as bright as the one at that `share` of
// the way from the darkest to the brightest. There is at least one.
cv::Vec3b ColourAtBrightness(const std::vector<cv::Vec3b>& pixels, double share);

}  // namespace cdscore
