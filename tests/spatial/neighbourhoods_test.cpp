#include "cdscore/spatial/neighbourhoods.h"
#include "cdscore/annotation/polygons.h"
#include "cdscore/spatial/curve_matching.h"
#include "cdscore/spatial/phenotype.h"
#include "cdscore/spatial/roles.h"
#include "support/slides.h"

namespace cdscore {
namespace {

void AddGrid(Cells& cells, const Box& box, int spacing, CellClass type) {
  for (int y = spacing / 2; y < box.Height(); y += spacing) {
    for (int x = spacing / 2; x < box.Width(); x += spacing)
      cells.push_back({.centre = box.min + Point{1.0 * x, 1.0 * y}, .type = type});
  }
}

TEST(Neighbourhoods, EpitheliumHotspotsAndDistancesFindWhatWasPlanted) {
  const Shape tissue = Rectangle(0, 0, 2000, 1000);
  Cells cells;
  AddGrid(cells, {{0, 0}, {1000, 1000}}, 10, CellClass::kTumor);
  AddGrid(cells, {{1000, 0}, {2000, 1000}}, 10, CellClass::kOther);
  AddGrid(cells, {{0, 0}, {1000, 1000}}, 100, CellClass::kImmune);
  AddGrid(cells, {{1400, 400}, {1600, 600}}, 20, CellClass::kImmune);
  for (Cell& cell : cells) cell.in_epithelium = cell.centre.x < 1000 ? 1 : 0;
  const auto [intraepithelial, stromal] =
      SplitByEpithelium(tissue, Rectangle(-50, 0, 1000, 1000), cells, {1});
  EXPECT_NEAR(intraepithelial.area_mm2, 1, 0.002);
  EXPECT_EQ(intraepithelial.Count(CellClass::kImmune), 100);
  EXPECT_EQ(stromal.Count(CellClass::kImmune), 100);
  const Hotspot hottest = FindHotspots(tissue, CellIndex(cells), CellClass::kImmune, {1}).at(0);
  EXPECT_EQ(hottest.totals.Count(CellClass::kImmune), 100);
  EXPECT_NEAR(hottest.totals.area_mm2, std::numbers::pi * 0.0625, 1e-6);
  const std::vector<double> distances = DistancesToTumorCells(cells, CellClass::kImmune, {0.5});
  EXPECT_NEAR(distances.front(), std::hypot(5, 5) / 2, 1e-9);
  EXPECT_NEAR(distances.back(), std::hypot(595, 5) / 2, 1e-9);
  EXPECT_NEAR(Area(ProposeTumorOutline(tissue, std::nullopt, cells, {1})), 1e6, 5e4);
  // Two nests and the stroma between them.
  const Shape nests = Union(std::vector{Rectangle(0, 0, 200, 1000), Rectangle(300, 0, 500, 1000)});
  EXPECT_NEAR(Area(ProposeTumorOutline(tissue, nests, cells, {1})), 5e5, 5e4);
}

TEST(Phenotype, FollowsItsCutOffs) {
  const PhenotypePreset& preset = PhenotypePresets()[0];
  EXPECT_EQ(Phenotype(preset, 101, {}), "inflamed");
  EXPECT_EQ(Phenotype(preset, 100, 201), "excluded");
  EXPECT_EQ(Phenotype(preset, 100, 200), "desert");
  EXPECT_FALSE(Phenotype(preset, 100, {}));
  EXPECT_FALSE(Phenotype(preset, {}, 900));
}

TEST(Roles, ComeFromNamesAndAnUnknownOneBesideATumorIsAnError) {
  const Shape square = Rectangle(0, 0, 10, 10);
  const Regions regions = {{"TUMOUR 2", square},
                           {"Ignore*", Rectangle(0, 0, 5, 5)},
                           {"Margin", square},
                           {"Stroma", square},
                           {"stroma", square}};
  EXPECT_THAT(ErrorOf([&] { AssignRoles(regions, {}, "a"); }),
              AllOf(HasSubstr("'Margin'"), HasSubstr("--role")));
  const Outlines outlines = AssignRoles(regions, {{"margin", "host"}}, "a");
  EXPECT_EQ(Area(outlines.tumor), 100);
  EXPECT_EQ(Area(outlines.excluded), 25);
  EXPECT_THAT(outlines.named, ElementsAre(testing::Field(&Region::name, "Margin_drawn"),
                                          testing::Field(&Region::name, "Stroma")));
  EXPECT_EQ(AssignRoles({{"Margin", square}}, {}, "a").named.size(), 1);
}

TEST(CurveMatching, WarpingForgivesAShiftWithinTheBand) {
  const std::vector<double> a = {0, 0, 3, 0, 0, 0};
  const std::vector<double> b = {0, 0, 0, 0, 3, 0};
  EXPECT_NEAR(WarpedDistance(a, b, 0), std::sqrt(18), 1e-12);
  EXPECT_NEAR(WarpedDistance(a, b, 1), std::sqrt(18), 1e-12);
  EXPECT_EQ(WarpedDistance(a, b, 2), 0);
}

TEST(CurveMatching, SeriesAreReflectedInterpolatedAndStandardised) {
  const std::vector<double> series =
      ToSeries({{{{-15}, 0, 0}, {{-5}, 1, 10}, {{5}, 0, 0}, {{15}, 1, 30}}});
  ASSERT_EQ(series.size(), 400);
  const double root = std::numbers::sqrt2;
  EXPECT_THAT(std::vector(series.begin() + 197, series.begin() + 204),
              testing::Pointwise(testing::DoubleNear(1e-9),
                                 std::vector{root, 0.0, -root, 0.0, root, 0.0, -root}));
}

TEST(CurvePeaks, BinsWithTooLittleTissueDoNotSetThePeak) {
  Curve curve;
  for (int i = -30; i < 30; ++i)
    curve.bins.push_back({{10.0 * i + 5}, 0.03, i == 10 ? 90.0 : 30.0});
  for (int i = 0; i < 8; ++i) curve.bins[i] = {curve.bins[i].distance, 0.0035, 40};
  EXPECT_NEAR(FindPeak(curve).value_or(CurvePeak()).distance.value, 105, 25);
  EXPECT_FALSE(curve.WithoutSparseBins().bins[2].Density());
}

}  // namespace
}  // namespace cdscore
