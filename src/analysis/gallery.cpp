#include "cdscore/analysis/gallery.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "cdscore/image/image_codecs.h"

namespace cdscore {

Gallery MakeGallery(const Slide& slide, Mpp mpp, const CellTable& table, const Marker& marker) {
  constexpr int kCells = 2 * Gallery::kColumns;
  constexpr int kSide = 80;
  constexpr Microns kField{22};
  const Measurement* column = table.Find(PositivityRule().ColumnFor(marker));
  if (column == nullptr) return {};
  const std::vector<float>& densities = column->values;
  std::vector<size_t> order;
  for (size_t i = 0; i < densities.size(); ++i) {
    if (!std::isnan(densities[i])) order.push_back(i);
  }
  if (order.size() < kCells) return {};
  const auto density_of = [&](size_t i) { return densities[i]; };
  std::ranges::stable_sort(order, {}, density_of);
  const float palest = densities[order[order.size() / 10]];
  const float darkest = densities[order[order.size() - 1 - order.size() / 2000]];
  Gallery gallery;
  std::vector<Point> centres;
  for (auto next = order.begin(); centres.size() < kCells; ++next) {
    const float wanted =
        std::lerp(palest, darkest, static_cast<float>(centres.size()) / (kCells - 1));
    next = std::ranges::lower_bound(next, order.end() - (kCells - std::ssize(centres)), wanted, {},
                                    density_of);
    centres.push_back(table.cells[*next].centre);
    gallery.cells.push_back({densities[*next], table.cells[*next].positive == 1});
  }
  const cv::Mat sheet(kCells / Gallery::kColumns * kSide, Gallery::kColumns * kSide, CV_8UC3);
  const SlideView view(slide, 1, 1.001);
  const int side = cvRound(mpp.ToPixels(kField));
  tbb::parallel_for(0, kCells, [&](int i) {
    const cv::Mat rgb = view.Read(
        {cvRound(centres[i].x - side / 2.0), cvRound(centres[i].y - side / 2.0), side, side});
    cv::resize(rgb,
               sheet({i % Gallery::kColumns * kSide, i / Gallery::kColumns * kSide, kSide, kSide}),
               {kSide, kSide}, 0, 0, cv::INTER_CUBIC);
  });
  gallery.jpeg = EncodeJpeg(sheet, 85);
  return gallery;
}

}  // namespace cdscore
