#include "cdscore/nn/anchors.h"

#include <algorithm>
#include <cmath>

namespace cdscore {
namespace {

constexpr double kShiftUnit = 0.1;
constexpr double kSizeUnit = 0.2;

}  // namespace

Box AnchorBox(int stride, int row, int column, int shape) {
  static constexpr std::array kRootsOfRatios = {0.70710678118654752, 1.0, 1.41421356237309505};
  const int scale = shape / 3;
  const double side = 4 * stride * (0.5 + 0.25 * scale);
  const double root = kRootsOfRatios.at(shape % 3);
  return Box::Around(Point{column + 0.5, row + 0.5} * stride, side / root, side * root);
}

BoxCode Encode(const Box& box, const Box& anchor) {
  const Point shift = box.Centre() - anchor.Centre();
  return {static_cast<float>(shift.x / anchor.Width() / kShiftUnit),
          static_cast<float>(shift.y / anchor.Height() / kShiftUnit),
          static_cast<float>(std::log(box.Width() / anchor.Width()) / kSizeUnit),
          static_cast<float>(std::log(box.Height() / anchor.Height()) / kSizeUnit)};
}

Box Decode(const BoxCode& code, const Box& anchor) {
  const auto bounded = [&](int i, double unit) { return std::clamp(code.at(i) * unit, -2.0, 2.0); };
  const Point shift{bounded(0, kShiftUnit) * anchor.Width(),
                    bounded(1, kShiftUnit) * anchor.Height()};
  return Box::Around(anchor.Centre() + shift, anchor.Width() * std::exp(bounded(2, kSizeUnit)),
                     anchor.Height() * std::exp(bounded(3, kSizeUnit)));
}

}  // namespace cdscore
