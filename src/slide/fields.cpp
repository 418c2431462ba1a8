#include "cdscore/slide/fields.h"

#include <tbb/parallel_for_each.h>

namespace cdscore {

std::vector<SampledField> ReadFieldsOver(const SlideView& view, const Mask& mask, int count,
                                         int side) {
  if (cv::Rect2d(view.Bounds()).area() <= count * side * side)
    return {{view.Bounds(), view.Read(view.Bounds())}};
  std::vector<SampledField> fields;
  const int spacing = cv::countNonZero(mask.pixels) / count + 1;
  int to_skip = spacing / 2;
  for (int y = 0; y < mask.pixels.rows; ++y) {
    const int in_row = cv::countNonZero(mask.pixels.row(y));
    if (in_row <= to_skip) {
      to_skip -= in_row;
      continue;
    }
    for (int x = 0; x < mask.pixels.cols; ++x) {
      if (mask.pixels.at<uint8_t>(y, x) == 0 || to_skip-- > 0) continue;
      to_skip = spacing - 1;
      const Point centre = mask.raster.BoxOf({x, y, 1, 1}).Centre() * (1 / view.Downsample());
      const cv::Rect area = PixelsUnder(Box::Around(centre, side, side)) & view.Bounds();
      if (!area.empty()) fields.push_back({area});
    }
  }
  tbb::parallel_for_each(fields, [&](SampledField& field) { field.rgb = view.Read(field.area); });
  return fields;
}

}  // namespace cdscore
