#include "cdscore/spatial/neighbourhoods.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nanoflann.hpp>
#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/polygons.h"
#include "cdscore/image/morphology.h"
#include "cdscore/spatial/density_map.h"

namespace cdscore {
namespace {

// Coarser than `pixel` only where that would take more than 16 million pixels.
Raster RasterFor(const Shape& area, Microns pixel, Mpp mpp) {
  const Box box = Bounds(area);
  const double step = std::max(mpp.ToPixels(pixel), std::sqrt(box.Width() * box.Height() / 16e6));
  return Raster::Over(box.Grown(step), step);
}

// Where tumor cells exceed `least` per mm2, and `share` times the other cells.
cv::Mat TumorRich(const Raster& raster, const cv::Mat& cover, const Cells& cells, Mpp mpp,
                  Microns sigma, double least, double share) {
  const auto density = [&](CellClass type) {
    return LocalDensity(CountsOn(raster, cells, type), cover, {mpp.value * raster.step}, sigma);
  };
  const cv::Mat tumor = density(CellClass::kTumor);
  const cv::Mat rich = (tumor > least) & (tumor > share * density(CellClass::kOther));
  // Smoothing spreads a dense tumor outwards; its edge is near half its density.
  return rich & (tumor > 0.4 * cv::mean(tumor, rich)[0]);
}

// Where epithelium makes up much of the tissue nearby.
cv::Mat EpitheliumRich(const Raster& raster, const cv::Mat& cover, const Shape& epithelium,
                       double sigma) {
  cv::Mat mapped;
  cv::Mat tissue;
  cv::GaussianBlur(CoverOn(raster, epithelium), mapped, {}, sigma);
  cv::GaussianBlur(cover, tissue, {}, sigma);
  return (mapped > 0.4 * tissue) & (cover > 0);
}

// The interface that nanoflann reads points through.
struct PointCloud {
  std::vector<Point> points;

  // NOLINTBEGIN(readability-identifier-naming)
  size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(size_t i, size_t axis) const {
    return axis == 0 ? points[i].x : points[i].y;
  }
  static bool kdtree_get_bbox(auto& /*box*/) { return false; }
  // NOLINTEND(readability-identifier-naming)
};

}  // namespace

std::pair<RegionTotals, RegionTotals> SplitByEpithelium(const Shape& area, const Shape& epithelium,
                                                        const Cells& cells, Mpp mpp) {
  if (area.empty()) return {};
  // The outline of the epithelium is far too long for polygon arithmetic.
  const Raster raster = RasterFor(area, {2}, mpp);
  const cv::Mat inside = Mask::Of(area, raster).pixels;
  const double share = Ratio(cv::countNonZero(inside & Mask::Of(epithelium, raster).pixels),
                             cv::countNonZero(inside))
                           .value_or(0);
  const double total = mpp.ToMm2(Area(area));
  RegionTotals intraepithelial{total * share};
  RegionTotals stromal{total * (1 - share)};
  for (const Cell& cell : cells) {
    RegionTotals& part = cell.in_epithelium == 1 ? intraepithelial : stromal;
    part.Add(cell);
  }
  return {intraepithelial, stromal};
}

std::vector<double> DistancesToTumorCells(const Cells& cells, CellClass from, Mpp mpp) {
  PointCloud tumor;
  std::vector<Point> starts;
  for (const Cell& cell : cells) {
    if (cell.type == CellClass::kTumor) tumor.points.push_back(cell.centre);
    if (cell.type == from) starts.push_back(cell.centre);
  }
  if (tumor.points.empty()) return {};
  const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, PointCloud>,
                                            PointCloud, 2, uint32_t>
      tree(2, tumor);
  std::vector<double> distances(starts.size());
  tbb::parallel_for(size_t{0}, starts.size(), [&](size_t i) {
    uint32_t nearest = 0;
    double squared = 0;
    (void)tree.knnSearch(std::array{starts[i].x, starts[i].y}.data(), 1, &nearest, &squared);
    distances[i] = mpp.ToMicrons(std::sqrt(squared)).value;
  });
  return distances;
}

std::vector<Hotspot> FindHotspots(const Shape& area, const CellIndex& cells, CellClass type,
                                  Mpp mpp) {
  if (area.empty()) return {};
  const Raster raster = RasterFor(area, {25}, mpp);
  const double radius = mpp.ToPixels(kHotspotRadius);
  const int reach = cvRound(radius / raster.step);
  const cv::Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * reach + 1, 2 * reach + 1});
  // In whole numbers, so that ties fall the same way on every CPU.
  const auto summed = [&](const cv::Mat& values) {
    cv::Mat sums;
    cv::filter2D(values, sums, CV_32F, disc, {-1, -1}, 0, cv::BORDER_CONSTANT);
    sums.convertTo(sums, CV_32S);
    sums.convertTo(sums, CV_32F);
    return sums;
  };
  const cv::Mat cover = summed(CoverOn(raster, area) * 16);
  cv::Mat density = summed(CountsOn(raster, cells.All(), type)) / cover;
  density.setTo(0, cover < 8 * cv::countNonZero(disc));

  std::vector<Hotspot> hotspots;
  while (hotspots.size() < 3) {
    double highest = 0;
    cv::Point peak;
    cv::minMaxLoc(density, nullptr, &highest, nullptr, &peak);
    if (highest <= 0) break;
    cv::circle(density, peak, 2 * reach, 0, cv::FILLED);
    const Point centre = raster.BoxOf({peak, cv::Size(1, 1)}).Centre();
    const Shape field = Intersection(area, Shape(1, {Ellipse(Box{centre, centre}.Grown(radius))}));
    hotspots.push_back({centre, RegionTotals::Of(field, cells.Inside(field).All(), mpp)});
  }
  return hotspots;
}

Shape ProposeTumorOutline(const Shape& tissue, const std::optional<Shape>& epithelium,
                          const Cells& cells, Mpp mpp) {
  if (tissue.empty()) return {};
  const Raster raster = RasterFor(tissue, {20}, mpp);
  const Mpp raster_mpp{mpp.value * raster.step};
  const cv::Mat cover = CoverOn(raster, tissue);
  constexpr Microns kReach{50};
  cv::Mat rich = epithelium
                     ? EpitheliumRich(raster, cover, *epithelium, raster_mpp.ToPixels(kReach))
                     : TumorRich(raster, cover, cells, mpp, kReach, 1000, 0.8);
  DropSmallParts(rich, raster_mpp.FromMm2(0.01));
  Mask tumor{raster, Closed(rich, raster_mpp.ToPixels({150}))};
  FillSmallHoles(tumor.pixels,
                 std::min(raster_mpp.FromMm2(0.5), 0.2 * cv::countNonZero(tumor.pixels)));
  DropSmallParts(tumor.pixels, raster_mpp.FromMm2(0.05));
  tumor.RemoveCornerContacts();
  return Simplified(tumor.Outline(), raster.step);
}

}  // namespace cdscore
