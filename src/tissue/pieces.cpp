#include "cdscore/tissue/pieces.h"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>
#include <span>

#include "cdscore/image/morphology.h"
#include "cdscore/io/json.h"

namespace cdscore {
namespace {

struct Part {
  int label = 0;
  cv::Rect bounds;
  bool crumb = false;
};

// A row is the topmost piece left, and all whose middles lie above its lower edge.
void SortForReading(std::span<Part> parts) {
  const auto middle = [](const Part& part) { return part.bounds.y + part.bounds.height / 2; };
  std::ranges::stable_sort(parts, {}, middle);
  for (auto row = parts.begin(); row != parts.end();) {
    const auto end = std::find_if(
        row, parts.end(), [&](const Part& part) { return middle(part) > row->bounds.br().y; });
    std::ranges::stable_sort(row, end, {}, [](const Part& part) { return part.bounds.x; });
    row = end;
  }
}

}  // namespace

PieceMap::PieceMap(const Mask& tissue, Mpp mpp) : raster_(tissue.raster) {
  const int shrink = std::max(cvRound(mpp.ToPixels({8}) / raster_.step), 1);
  raster_.step *= shrink;
  raster_.size = (raster_.size + cv::Size(shrink - 1, shrink - 1)) / shrink;
  cv::Mat coarse;
  cv::resize(tissue.pixels, coarse, raster_.size, 0, 0, cv::INTER_AREA);
  const Mpp coarse_mpp{mpp.value * raster_.step};
  cv::Mat_<int> stats;
  cv::Mat centres;
  count_ = cv::connectedComponentsWithStats(
               Dilated(coarse > 0, std::max(coarse_mpp.ToPixels(kWidestGap) / 2, 1.5)), numbers_,
               stats, centres) -
           1;
  std::vector<Part> parts;
  for (int label = 1; label <= count_; ++label) {
    const int* stat = stats[label];
    parts.push_back({label,
                     {stat[0], stat[1], stat[2], stat[3]},
                     coarse_mpp.ToMm2(stat[cv::CC_STAT_AREA]) < 0.05});
  }
  const auto crumbs =
      std::ranges::stable_partition(parts, [](const Part& part) { return !part.crumb; });
  SortForReading({parts.begin(), crumbs.begin()});
  SortForReading(crumbs);
  std::vector<int> number_of(count_ + 1);
  for (int i = 0; i < count_; ++i) number_of[parts[i].label] = i + 1;
  for (int y = 0; y < numbers_.rows; ++y) {
    for (int& number : std::span(numbers_[y], numbers_.cols)) number = number_of[number];
  }
}

std::vector<Piece> PieceMap::Split(Shape part) const {
  std::map<int, Shape> shapes;
  for (Polygon& polygon : part) {
    int number = 0;
    for (size_t i = 0; number == 0 && i < polygon.outline.size(); ++i) {
      number = NumberAt(polygon.outline[i]);
    }
    // A sliver too thin for the raster goes with the first piece.
    shapes[std::max(number, 1)].push_back(std::move(polygon));
  }
  std::vector<Piece> pieces;
  pieces.reserve(shapes.size());
  for (auto& [number, shape] : shapes) pieces.push_back({number, std::move(shape)});
  return pieces;
}

Shape PieceMap::Around(const std::vector<int>& numbers) const {
  Mask mask{raster_, cv::Mat::zeros(raster_.size, CV_8U)};
  for (const int number : numbers) mask.pixels.setTo(255, numbers_ == number);
  return mask.Outline();
}

Shape Merged(const std::vector<Piece>& pieces) {
  Shape shape;
  for (const Piece& piece : pieces)
    shape.insert(shape.end(), piece.shape.begin(), piece.shape.end());
  return shape;
}

}  // namespace cdscore
