#pragma once

#include <array>
#include <opencv2/core.hpp>

#include "cdscore/core/geometry.h"

namespace cdscore {

// The mean optical density of DAB on QuPath's scale: its default H-DAB vectors, base 10, against
// the glass. An area with no pixel gives NaN.
class DabMeter {
 public:
  explicit DabMeter(cv::Vec3b glass);

  // Over the pixels whose centres lie in the ellipse that fills `outer`, and not in that of
  // `inner`.
  float MeanBetween(const cv::Mat& rgb, const Box& inner, const Box& outer) const;

 private:
  std::array<std::array<float, 256>, 3> by_colour_{};
};

}  // namespace cdscore
