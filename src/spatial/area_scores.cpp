#include "cdscore/spatial/area_scores.h"

#include <tbb/parallel_for.h>

#include "cdscore/annotation/polygons.h"
#include "cdscore/stain/pixel_labels.h"

#include <algorithm>

namespace cdscore {
namespace {

AreaSums ToSums(cv::Scalar counts) { return {counts[0], counts[1], counts[2]}; }

// The raster pixels around a shape, and a mask of those in it.
std::pair<cv::Rect, cv::Mat> PixelsOf(const Shape& shape, const Raster& raster) {
  const cv::Rect near = shape.empty() ? cv::Rect() : raster.PixelsIn(Bounds(shape));
  if (near.empty()) return {};
  const Point origin = raster.origin + Point{1.0 * near.x, 1.0 * near.y} * raster.step;
  return {near, Mask::Of(shape, {origin, raster.step, near.size(), raster.extent}).pixels};
}

class AreaScorer {
 public:
  AreaScorer(const AreaTally& tally, const MarginRule& rule, Mpp mpp)
      : curve(2 * rule.Bins()), tally_(tally), rule_(rule), mpp_(mpp) {}

  AreaSums SumIn(const Shape& shape) const {
    const auto [near, inside] = PixelsOf(shape, tally_.GetRaster());
    if (near.empty()) return {};
    cv::Mat counts;
    tally_.Counts()(near).copyTo(counts, inside);
    return ToSums(cv::sum(counts));
  }

  void AddPiece(const PieceGeometry& piece) {
    const AreaSums in_tumor = SumIn(piece.tumor);
    tissue += SumIn(piece.tissue);
    tumor += in_tumor;
    if (piece.front.empty()) {
      core += in_tumor;
      return;
    }
    const SegmentBvh front(piece.front);
    core += AddSide(piece.tumor, front, -1);
    AddSide(Difference(piece.tissue, piece.tumor), front, 1);
  }

  AreaSums tissue;
  AreaSums tumor;
  AreaSums margin;
  AreaSums core;
  std::vector<AreaSums> curve;

 private:
  // Returns what lies beyond the margin.
  AreaSums AddSide(const Shape& shape, const SegmentBvh& front, int sign) {
    const Raster& raster = tally_.GetRaster();
    const auto [near, inside] = PixelsOf(shape, raster);
    AreaSums beyond;
    std::mutex mutex;
    // The sums are whole numbers, so their order does not matter.
    tbb::parallel_for(0, near.height, [&](int y) {
      std::vector<std::pair<Microns, AreaSums>> row;
      for (int x = 0; x < near.width; ++x) {
        if (inside.at<uint8_t>(y, x) == 0) continue;
        const Point centre =
            raster.origin + Point{near.x + x + 0.5, near.y + y + 0.5} * raster.step;
        row.emplace_back(mpp_.ToMicrons(front.DistanceTo(centre)),
                         ToSums(tally_.Counts()(near.y + y, near.x + x)));
      }
      const std::scoped_lock lock(mutex);
      for (const auto& [distance, sums] : row) {
        (distance <= rule_.width ? margin : beyond) += sums;
        if (const std::optional<size_t> bin = rule_.BinAt(distance, sign)) curve[*bin] += sums;
      }
    });
    return beyond;
  }

  const AreaTally& tally_;
  MarginRule rule_;
  Mpp mpp_;
};

}  // namespace

AreaSums AreaSums::Of(const cv::Mat& labels) {
  const auto count_from = [&](uint8_t least) { return 1.0 * cv::countNonZero(labels >= least); };
  return {count_from(kBackgroundPixel), count_from(kNegativePixel), count_from(kPositivePixel)};
}

AreaSums& AreaSums::operator+=(const AreaSums& other) {
  return *this = {analysed + other.analysed, denominator + other.denominator,
                  positive + other.positive};
}

AreaTally::AreaTally(const Raster& raster, double downsample)
    : raster_(raster), downsample_(downsample), counts_(raster.size, cv::Vec3w()) {}

void AreaTally::Add(cv::Rect pixels, const cv::Mat& labels) {
  const auto [columns, rows] = raster_.IndicesOf(pixels, downsample_);
  for (int first = 0, last = 0; first < pixels.height; first = last) {
    while (last < pixels.height && rows[last] == rows[first]) ++last;
    // One lookup counts a label in three lanes of 16 bits.
    static constexpr std::array<uint64_t, 4> kLanes = {0, 0x1, 0x1'0001, 0x1'0001'0001};
    std::vector<uint64_t> by_column(pixels.width);
    for (int y = first; y < last; ++y) {
      const uint8_t* row = labels.ptr(y);
      for (int x = 0; x < pixels.width; ++x) by_column[x] += kLanes[row[x] >> 6];
    }
    const std::scoped_lock lock(mutex_);
    cv::Vec3w* counts = counts_[rows[first]];
    for (int x = 0; x < pixels.width; ++x) {
      for (int lane = 0; lane < 3; ++lane)
        counts[columns[x]][lane] += static_cast<uint16_t>(by_column[x] >> 16 * lane);
    }
  }
}

Scores ScoreArea(const AreaTally& tally, const Detection& detection, const OutlineFile& outlines,
                 const ScoreSettings& settings) {
  const double pixel_mm2 = detection.mpp.ToMm2(tally.Downsample() * tally.Downsample());
  Scores scores{.curve = {.measure = &kPositiveArea}, .outlines = outlines.outlines};
  AreaScorer scorer(tally, settings.margin, detection.mpp);
  Shape tissue;
  if (outlines.path.empty()) {
    scorer.tissue = ToSums(cv::sum(tally.Counts()));
  } else {
    for (const Piece& piece : detection.pieces) {
      const PieceGeometry geometry =
          GeometryOf(piece, outlines.outlines, settings.margin, detection.mpp);
      scorer.AddPiece(geometry);
      std::ranges::copy(geometry.front, back_inserter(scores.front));
      std::ranges::copy(geometry.tissue, back_inserter(tissue));
    }
  }

  const auto add_region = [&](const std::string& name, const AreaSums& sums, bool defined) {
    Json& figures = scores.record["regions"][name] = {
        {"area_mm2", sums.analysed * pixel_mm2},
        {kPositiveArea.amount, sums.positive * pixel_mm2},
        {kPositiveArea.area, sums.denominator * pixel_mm2},
        {kPositiveArea.ratio,
         OrNull(Ratio(kPositiveArea.scale * sums.positive, sums.denominator))}};
    if (!defined) std::fill(figures.begin(), figures.end(), nullptr);
  };
  const bool has_tumor = !outlines.outlines.tumor.empty();
  add_region("tissue", scorer.tissue, true);
  add_region("tumor", scorer.tumor, has_tumor);
  add_region("margin", scorer.margin, has_tumor);
  add_region("core", scorer.core, has_tumor);
  for (const Region& region : outlines.outlines.named)
    add_region(region.name, scorer.SumIn(Intersection(tissue, region.shape)), true);
  scores.regions = RegionTable(scores.record["regions"], {"area_mm2", kPositiveArea.amount,
                                                          kPositiveArea.area, kPositiveArea.ratio});

  for (size_t i = 0; i < scorer.curve.size(); ++i) {
    scores.curve.bins.push_back({settings.margin.CentreOf(i), scorer.curve[i].analysed * pixel_mm2,
                                 scorer.curve[i].positive * pixel_mm2 * kPositiveArea.scale});
  }
  const std::optional<CurvePeak> peak = FindPeak(scores.curve);
  scores.record["curve_peak"] = peak ? Json{{"distance_um", peak->distance.value},
                                            {kPositiveArea.ratio, peak->density},
                                            {"percent_mm_under_peak", peak->area_under}}
                                     : Json();
  DescribeFront(scores, outlines, detection.mpp);
  return scores;
}

}  // namespace cdscore
