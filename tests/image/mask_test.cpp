#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/polygons.h"
#include "cdscore/core/random.h"
#include "cdscore/image/morphology.h"
#include "cdscore/slide/tiler.h"
#include "support/slides.h"

namespace cdscore {
namespace {

Mask RandomMask(int seed, Point size, double step) {
  Random random{seed};
  Mask mask{Raster::Over({{0, 0}, size}, step)};
  mask.pixels.create(mask.raster.size, CV_8U);
  const double share = random.Uniform(0.02, 0.9);
  for (uint8_t& pixel : cv::Mat_<uint8_t>(mask.pixels)) pixel = random.Chance(share) ? 255 : 0;
  return mask;
}

TEST(Mask, ItsOutlineIsValidAndHoldsTheSameAreaAndPoints) {
  for (int seed = 0; seed < 40; ++seed) {
    Mask mask = RandomMask(seed, {83, 61}, 4);
    mask.RemoveCornerContacts();
    const Shape outline = mask.Outline();
    ASSERT_NEAR(Area(outline), mask.Area(), 1e-6);
    ASSERT_EQ(Repaired(outline).size(), outline.size());
    ASSERT_EQ(cv::norm(Mask::Of(outline, mask.raster).pixels, mask.pixels), 0);
    const ShapeIndex index(outline);
    Random random{seed};
    for (const Point point : Centres(RandomCells(200, 90, random)))
      ASSERT_EQ(index.Contains(point), mask.Contains(point));
  }
}

TEST(Mask, DroppingPartsAgreesWithOpenCvsComponents) {
  for (int seed = 0; seed < 20; ++seed) {
    cv::Mat pixels = RandomMask(seed, {50, 40}, 1).pixels;
    cv::Mat labels;
    cv::Mat_<int> stats;
    cv::Mat centres;
    cv::connectedComponentsWithStats(pixels, labels, stats, centres, 4);
    int expected = 0;
    for (int i = 1; i < stats.rows; ++i)
      expected += stats(i, cv::CC_STAT_AREA) >= 4 ? stats(i, cv::CC_STAT_AREA) : 0;
    DropSmallParts(pixels, 4);
    ASSERT_EQ(cv::countNonZero(pixels), expected);
  }
}

TEST(Tiler, EachPlaceOfTheMaskIsInExactlyOneCore) {
  const Slide slide(cv::Mat(1500, 2900, CV_8UC3, kWhite));
  const SlideView view(slide, 1, 1.1);
  for (int seed = 0; seed < 20; ++seed) {
    const Mask mask = RandomMask(seed, {2900, 1500}, 170);
    const std::vector<Tile> tiles =
        PlanTiles(view, mask, {.core = 128 + 96 * seed, .shift = 32 * (seed % 5)});
    for (const Tile& tile : tiles)
      ASSERT_EQ(
          (tile.window.x | tile.window.y | tile.window.width | tile.window.height) % kTileStride,
          0);
    Random random{seed};
    for (const Point point : Centres(RandomCells(500, 2900, random))) {
      const auto owners = std::ranges::count_if(
          tiles, [&](const Tile& tile) { return ToBox(tile.core).Contains(point); });
      ASSERT_TRUE(owners == 1 || (owners == 0 && !mask.Contains(point)));
    }
  }
}

}  // namespace
}  // namespace cdscore
