#include "cdscore/spatial/area_scores.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <memory>

namespace cdscore {
namespace {

RegionTotals ToTotals(const cv::Scalar& counts, double pixel_mm2) {
  return {.area_mm2 = counts[0] * pixel_mm2,
          .positive_mm2 = counts[2] * pixel_mm2,
          .denominator_mm2 = counts[1] * pixel_mm2};
}

class MaskContents : public RegionContents {
 public:
  MaskContents(const AreaTally& tally, Mpp mpp, const Shape& shape) : tally_(tally), mpp_(mpp) {
    const Raster& raster = tally.GetRaster();
    if (!shape.empty()) near_ = raster.PixelsIn(Bounds(shape));
    if (near_.empty()) return;
    const Point origin = raster.origin + Point{1.0 * near_.x, 1.0 * near_.y} * raster.step;
    inside_ = Mask::Of(shape, {origin, raster.step, near_.size(), raster.extent}).pixels;
  }

  double PixelMm2() const { return mpp_.ToMm2(tally_.Downsample() * tally_.Downsample()); }

  std::unique_ptr<RegionContents> Within(const Shape& shape) const override {
    return std::make_unique<MaskContents>(tally_, mpp_, shape);
  }

  RegionTotals Totals() const override {
    if (near_.empty()) return {};
    cv::Mat counts;
    tally_.Counts()(near_).copyTo(counts, inside_);
    return ToTotals(cv::sum(counts), PixelMm2());
  }

  std::vector<RegionTotals> ByZone(const SegmentBvh& front, const MarginRule& rule) const override {
    const Raster& raster = tally_.GetRaster();
    // The sums are whole numbers, so their order does not matter.
    tbb::enumerable_thread_specific<std::vector<cv::Scalar>> by_thread(rule.Zones());
    tbb::parallel_for(0, near_.height, [&](int y) {
      std::vector<cv::Scalar>& sums = by_thread.local();
      for (int x = 0; x < near_.width; ++x) {
        if (inside_(y, x) == 0) continue;
        const Point centre =
            raster.origin + Point{near_.x + x + 0.5, near_.y + y + 0.5} * raster.step;
        const size_t zone = rule.ZoneAt(mpp_.ToMicrons(front.DistanceTo(centre)));
        sums[zone] += cv::Scalar(tally_.Counts()(near_.y + y, near_.x + x));
      }
    });
    std::vector<RegionTotals> zones;
    for (size_t zone = 0; zone < rule.Zones(); ++zone) {
      cv::Scalar sum;
      for (const std::vector<cv::Scalar>& sums : by_thread) sum += sums[zone];
      zones.push_back(ToTotals(sum, PixelMm2()));
    }
    return zones;
  }

 private:
  const AreaTally& tally_;
  Mpp mpp_;
  cv::Rect near_;             // the raster's pixels around the shape
  cv::Mat_<uint8_t> inside_;  // those of them that are in it
};

}  // namespace

Scores ScoreArea(const AreaTally& tally, const TissueOutlines& tissue, const OutlineFile& outlines,
                 const ScoreSettings& settings) {
  const MaskContents slide(tally, tissue.mpp, {});
  // Without outlines the tally is too coarse to follow the pieces, and all of it is tissue.
  const bool has_outlines = !outlines.path.empty();
  RegionScores regions = ScoreRegions(slide, has_outlines ? tissue.pieces : std::vector<Piece>(),
                                      outlines.outlines, settings.margin, tissue.mpp);
  if (!has_outlines) regions.total.tissue = ToTotals(cv::sum(tally.Counts()), slide.PixelMm2());
  return Scores::Of(regions, outlines, settings.margin, tissue.mpp,
                    [](const RegionTotals& bin) { return 100 * bin.positive_mm2; });
}

}  // namespace cdscore
