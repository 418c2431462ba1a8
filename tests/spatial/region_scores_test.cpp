#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "cdscore/annotation/polygons.h"
#include "cdscore/core/random.h"
#include "cdscore/spatial/cell_contents.h"
#include "cdscore/spatial/curve.h"
#include "cdscore/spatial/region_scores.h"
#include "support/slides.h"

namespace cdscore {
namespace {

// A pixel is a micrometre here.
constexpr Mpp kMpp{1};

RegionScores ScoreOf(const std::vector<Shape>& tissue, const Outlines& outlines,
                     const Cells& cells = {}) {
  std::vector<Piece> pieces;
  pieces.reserve(tissue.size());
  for (const Shape& shape : tissue) pieces.push_back({static_cast<int>(pieces.size()) + 1, shape});
  return ScoreRegions(CellContents(CellIndex(cells), kMpp), pieces, outlines, {}, kMpp);
}

Cells ImmuneCells(int count, double side) {
  Random random{count};
  Cells cells(count);
  for (Cell& cell : cells)
    cell = {.centre = {random.Uniform(0, side), random.Uniform(0, side)},
            .type = CellClass::kImmune};
  return cells;
}

int64_t Immune(const std::optional<RegionTotals>& totals) {
  return totals.value_or(RegionTotals()).Count(CellClass::kImmune);
}

// Not a number for a region that is not there.
double AreaMm2(const std::optional<RegionTotals>& totals) {
  return totals ? totals->area_mm2 : NAN;
}

void ExpectArea(const std::optional<RegionTotals>& totals, double square_microns,
                double share = 0.005) {
  EXPECT_NEAR(AreaMm2(totals) * 1e6, square_microns, share * square_microns + 1e-3);
}

// `distance` is the true signed distance of a place, and `area_up_to` the tissue up to a distance.
void ExpectCurve(const RegionScores& scores, const Cells& cells,
                 const std::function<double(Point)>& distance,
                 const std::function<double(double)>& area_up_to) {
  std::vector<int64_t> counts(scores.bins.size());
  int64_t in_margin = 0;
  for (const Cell& cell : cells) {
    const double microns = distance(cell.centre);
    if (std::abs(microns) < 2000) ++counts[static_cast<size_t>(microns / 10 + 200)];
    in_margin += std::abs(microns) <= 500 ? 1 : 0;
  }
  EXPECT_EQ(Immune(scores.total.margin), in_margin);
  ExpectArea(scores.total.margin, area_up_to(500) - area_up_to(-500));
  ExpectArea(scores.total.core, area_up_to(-500));
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    const double from = 10.0 * static_cast<double>(bin) - 2000;
    SCOPED_TRACE(from);
    EXPECT_EQ(Immune(scores.bins[bin]), counts[bin]);
    ExpectArea(scores.bins[bin], area_up_to(from + 10) - area_up_to(from), 0.02);
  }
}

double DiscArea(double radius) { return std::numbers::pi * std::pow(std::max(radius, 0.0), 2); }

TEST(Margins, ADisc) {
  const Point centre{3300, 3300};
  const Cells cells = ImmuneCells(3000, 6600);
  const RegionScores scores = ScoreOf({Rectangle(0, 0, 6600, 6600)}, {Disc(centre, 1200)}, cells);
  ExpectCurve(
      scores, cells, [&](Point p) { return std::sqrt(SquaredDistance(p, centre)) - 1200; },
      [](double d) { return DiscArea(1200 + d); });
}

TEST(Margins, AStraightFrontThatReachesTheCutEdge) {
  for (const double angle : {0.0, 0.3, std::numbers::pi / 4}) {
    const auto turn = [&](Point p, double by) {
      return Point{p.x * std::cos(by) - p.y * std::sin(by),
                   p.x * std::sin(by) + p.y * std::cos(by)};
    };
    Shape tissue = Rectangle(0, 0, 3000, 3000);
    Shape tumor = Rectangle(-100, -100, 1300, 3100);
    for (Shape* shape : {&tissue, &tumor})
      MoveVertices(*shape, [&](Point p) { return turn(p, angle); });
    Cells cells = ImmuneCells(2000, 3000);
    for (Cell& cell : cells) cell.centre = turn(cell.centre, angle);
    ExpectCurve(
        ScoreOf({tissue}, {tumor}, cells), cells, [&](Point p) { return turn(p, -angle).x - 1300; },
        [](double d) { return 3000 * std::clamp(1300 + d, 0.0, 3000.0); });
  }
}

TEST(Margins, AHoleInTheTumorHasAFront) {
  const Point centre{3000, 3000};
  const RegionScores scores = ScoreOf({Rectangle(0, 0, 6000, 6000)},
                                      {Difference(Rectangle(0, 0, 6000, 6000), Disc(centre, 800))});
  ExpectArea(scores.total.margin, DiscArea(1300) - DiscArea(300));
  ExpectArea(scores.total.tumor, 36e6 - DiscArea(800));
}

TEST(Margins, ASliverInsideTheCutEdgeMakesNoFront) {
  const RegionScores scores =
      ScoreOf({Rectangle(0, 0, 3000, 2000)}, {Rectangle(40, 40, 1500, 1960)});
  for (const Segment& segment : scores.front)
    EXPECT_GT(std::min(segment.from.x, segment.to.x), 1490);
  ExpectArea(scores.total.margin, 1000 * 2000);
  ExpectArea(scores.total.core, 960 * 1920);
  EXPECT_TRUE(
      ScoreOf({Rectangle(0, 0, 3000, 2000)}, {Rectangle(40, 40, 2960, 1960)}).front.empty());
}

TEST(Margins, AnotherPieceIsNoPartOfTheMargin) {
  const RegionScores scores = ScoreOf({Rectangle(0, 0, 3000, 2000), Rectangle(0, 2150, 3000, 3000)},
                                      {Rectangle(-50, -50, 1500, 2080)});
  ExpectArea(scores.total.margin, 1000 * 2000);
  EXPECT_EQ(AreaMm2(scores.pieces.at(1).second.margin), 0);
}

TEST(Margins, AnExcludedAreaMakesNoFrontAndCountsNowhere) {
  const Cells cells = ImmuneCells(1000, 2000);
  const RegionScores scores =
      ScoreOf({Rectangle(0, 0, 2000, 2000)},
              {Rectangle(0, 0, 1000, 2000), Rectangle(1000, 0, 1300, 2000)}, cells);
  EXPECT_EQ(AreaMm2(scores.total.margin), 0);
  ExpectArea(scores.total.core, 1000 * 2000);
  ExpectArea(scores.total.tissue, 1700 * 2000);
  EXPECT_EQ(Immune(scores.total.tissue), std::ranges::count_if(cells, [](const Cell& cell) {
              return cell.centre.x < 1000 || cell.centre.x >= 1300;
            }));
}

TEST(Margins, ACrackAlongTheFrontDoesNotBreakIt) {
  const Shape cracked = Difference(Rectangle(0, 0, 3000, 2000), Rectangle(1500, -1, 1530, 2001));
  ExpectArea(ScoreOf({cracked}, {Rectangle(0, 0, 1500, 2000)}).total.margin, 970 * 2000);
}

TEST(Margins, APlantedProfileIsRecovered) {
  const Point centre{2000, 2000};
  Cells cells = ImmuneCells(160'000, 4000);  // 10,000 per mm2
  Random random{0};
  std::erase_if(cells, [&](const Cell& cell) {
    return !random.Chance(
        0.05 + 0.5 * std::exp(-std::pow(
                         (std::sqrt(SquaredDistance(cell.centre, centre)) - 1120) / 100, 2)));
  });
  Curve curve;
  for (const RegionTotals& bin :
       ScoreOf({Rectangle(0, 0, 4000, 4000)}, {Disc(centre, 1000)}, cells).bins)
    curve.bins.push_back(
        {MarginRule().CentreOf(curve.bins.size()), bin.area_mm2, static_cast<double>(Immune(bin))});
  const CurvePeak peak = FindPeak(curve).value_or(CurvePeak());
  EXPECT_NEAR(peak.distance.value, 120, 25);
  EXPECT_NEAR(peak.density, 5500, 400);
  EXPECT_NEAR(curve.Smoothed({150}).bins[150].Density().value_or(0), 500, 60);
  EXPECT_FALSE(curve.bins[0].Density());
}

TEST(SegmentBvh, EqualsBruteForce) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random{seed};
    const std::vector<Point> points = Centres(RandomCells(2 + seed * 3, 100, random));
    std::vector<Segment> segments;
    for (size_t i = 1; i < points.size(); ++i)
      segments.push_back({points[i - 1], points[i - 1] + (points[i] - points[i - 1]) * 0.1});
    const SegmentBvh tree(segments);
    for (const Point point : Centres(RandomCells(50, 120, random))) {
      double least = INFINITY;
      for (const Segment& segment : segments)
        least = std::min(least, SquaredDistance(segment.NearestTo(point), point));
      ASSERT_NEAR(SquaredDistance(tree.NearestTo(point), point), least, 1e-9);
    }
  }
}

// Both outlines are star-shaped, so whether they hold a point needs no polygon arithmetic.
TEST(Margins, TumorsAgainstAcrossAndARoundingErrorFromTheEdgeHaveTheAreasOfARaster) {
  constexpr int kVertices = 600;
  constexpr double kStep = 2 * std::numbers::pi / kVertices;
  for (int seed = 0; seed < 30; ++seed) {
    Random random{seed};
    const Point centre{random.Uniform(1500, 90'000), random.Uniform(1500, 90'000)};
    const double phase = random.Uniform(0, 7);
    const double gap = std::array{0.0, 1e-13, 1e-10, 1e-6, 40.0}[seed % 5];
    const int shared = 60 + random.Below(400);
    std::array<std::vector<double>, 2> radii;
    std::array shapes = {Shape(1), Shape(1)};
    for (int i = 0; i < kVertices; ++i) {
      const double edge = 1000 + 150 * std::sin(3 * i * kStep + phase);
      const double jitter = gap > 1 ? gap * std::sin(20 * i * kStep) : gap * random.Uniform(-1, 1);
      radii[0].push_back(edge);
      radii[1].push_back(i < shared ? edge + jitter : 150);
      for (const int k : {0, 1})
        shapes[k][0].outline.push_back(centre + Point{std::cos(i * kStep), std::sin(i * kStep)} *
                                                    radii[k].back());
    }
    const auto holds = [&](int k, Point p) {
      const int i =
          static_cast<int>((std::atan2(p.y, p.x) + 2 * std::numbers::pi) / kStep) % kVertices;
      const Point a = shapes[k][0].outline[i] - centre;
      const Point b = shapes[k][0].outline[(i + 1) % kVertices] - centre;
      return (b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x);
    };
    const RegionScores scores = ScoreOf({shapes[0]}, {shapes[1]});
    const SegmentBvh front(scores.front);
    std::array<double, 3> counted{};
    for (int y = -1200; y < 1200; y += 8) {
      for (int x = -1200; x < 1200; x += 8) {
        const Point p{x + 0.3, y + 0.7};
        if (!holds(0, p)) continue;
        counted[0] += 64;
        counted[1] += holds(1, p) ? 64 : 0;
        counted[2] += front.DistanceTo(centre + p) <= 500 ? 64 : 0;
      }
    }
    SCOPED_TRACE(seed);
    ExpectArea(scores.total.tissue, counted[0]);
    ExpectArea(scores.total.tumor, counted[1], 0.01);
    ExpectArea(scores.total.margin, counted[2], 0.01);
  }
}

TEST(Margins, PartsThatDoNotAddUpFailTheScoring) {
  class LosingItsZones : public CellContents {
   public:
    using CellContents::CellContents;
    std::unique_ptr<RegionContents> Within(const Shape& shape) const override {
      return std::make_unique<LosingItsZones>(Indexed(), kMpp, shape);
    }
    std::vector<RegionTotals> ByZone(const SegmentBvh& /*front*/,
                                     const MarginRule& rule) const override {
      return std::vector<RegionTotals>(rule.Zones());
    }
  };
  const LosingItsZones slide(CellIndex(Cells{}), kMpp);
  EXPECT_THAT(ErrorOf([&] {
                ScoreRegions(slide, {{1, Rectangle(0, 0, 900, 900)}}, {Disc({400, 400}, 200)}, {},
                             kMpp);
              }),
              HasSubstr("add up to"));
}

}  // namespace
}  // namespace cdscore
