#pragma once

#include "cdscore/image/mask.h"
#include "cdscore/slide/slide_view.h"

namespace cdscore {

struct SampledField {
  cv::Rect area;  // in a view's pixels
  cv::Mat rgb;
};

// About `count` squares of `side` pixels, spread evenly over the mask; or the whole view, if that
// is no more to read.
std::vector<SampledField> ReadFieldsOver(const SlideView& view, const Mask& mask, int count,
                                         int side);

}  // namespace cdscore
