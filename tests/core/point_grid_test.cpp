#include "cdscore/core/point_grid.h"
#include "support/support.h"

namespace cdscore {
namespace {

TEST(PointGrid, FindsWhatBruteForceFinds) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random{seed};
    std::vector<Point> points = Centres(RandomCells(300, 60, random));
    for (Point& point : points) point = point - Point{30, 30};
    const double radius = 1 + random.Below(8);
    const PointGrid grid(points, radius);
    for (const Point centre : points) {
      int found = 0;
      grid.ForEachNear(centre, [&](int /*index*/, double /*squared*/) { ++found; });
      ASSERT_EQ(found, std::ranges::count_if(points, [&](Point p) {
                  return SquaredDistance(p, centre) <= radius * radius;
                }));
    }
  }
}

}  // namespace
}  // namespace cdscore
