#include "cdscore/stain/pixel_labels.h"

namespace cdscore {

LabelCounts LabelCounts::Of(const cv::Mat& labels) {
  const auto count_from = [&](uint8_t least) { return 1.0 * cv::countNonZero(labels >= least); };
  return {count_from(kBackgroundPixel), count_from(kNegativePixel), count_from(kPositivePixel)};
}

LabelCounts& LabelCounts::operator+=(const LabelCounts& other) {
  return *this = {analysed + other.analysed, denominator + other.denominator,
                  positive + other.positive};
}

}  // namespace cdscore
