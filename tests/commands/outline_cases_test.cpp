#include "cdscore/annotation/polygons.h"
#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/spatial/outline_checks.h"
#include "cdscore/spatial/roles.h"
#include "support/slides.h"
#include "support/support.h"

namespace cdscore {
namespace {

// The area of one row of regions.csv.
double AreaOf(const std::string& region, const fs::path& folder = "cdscore-out") {
  return NumberIn(folder / "scores.json", "/regions/" + region + "/area_mm2");
}

class OutlineCases : public WithRealData {
 protected:
  static fs::path Case(const std::string& name) { return RealData("cases/outlines") / name; }
  static Arguments Call(const std::string& outlines) {
    return {"score", "--cells", Case("cells.csv"), "--mpp",
            "0.5",   "--force", "--regions",       Case(outlines)};
  }
};

TEST_F(OutlineCases, EachGivesItsArea) {
  for (const auto& [name, region, area] : std::vector<std::tuple<std::string, std::string, double>>{
           {"tumor-on-the-edge.geojson", "margin", 4.71},
           {"normal-inside-tumor.geojson", "tumor", 0.75},
           {"imagescope-negative-in-own-layer.xml", "tumor", 0.75},
           {"imagescope-necrosis-in-tumor-layer.xml", "tumor", 0.75},
           {"polyline-beside-polygon.geojson", "tumor", 1.25},
           {"derived-class.geojson", "tumor", 1},
           {"own-artefact-class.geojson", "tumor", 0.75},
           {"qupath-0.6-description.geojson", "tumor", 0.36},
           {"qupath-0.6-tma-core.geojson", "A-1", 0.2825},
           {"qupath-0.4-nan.geojson", "tumor", 0.36},
           {"imagescope-analysis-layer.xml", "tumor", 0.36}}) {
    Succeeds(Call(name));
    EXPECT_NEAR(AreaOf(region), area, 0.005 * area) << name;
  }
}

TEST_F(OutlineCases, ATableOfSeveralImagesNeedsOnePicked) {
  Arguments call = Call("derived-class.geojson");
  call[2] = Case("qupath-three-images.tsv");
  EXPECT_THAT(Fails(call), AllOf(HasSubstr("'a.svs', 'b.svs', 'c.svs'"), HasSubstr("--image")));
  call.insert(call.end(), {"--image", "a"});
  Succeeds(call);
  const std::vector<std::string> rows = Split(ReadText(call[2]), '\n');
  EXPECT_EQ(
      NumberIn("cdscore-out/scores.json", "/regions/tissue/immune"),
      std::ranges::count_if(rows, [](const std::string& row) { return row.starts_with("a.svs"); }));
}

using Drawings = InFolder;

TEST_F(Drawings, OnlyAHostThatLiesWithinATumorCutsIt) {
  const auto tumor_beside = [](const Regions& others, const RoleMap& roles = {}) {
    Regions regions = {{"Tumor", Rectangle(0, 0, 100, 100)}};
    std::ranges::copy(others, back_inserter(regions));
    return Area(AssignRoles(regions, roles, "").tumor);
  };
  const Shape inner = Rectangle(20, 20, 70, 70);
  EXPECT_EQ(tumor_beside({{"Normal", inner}}), 7500);
  EXPECT_EQ(tumor_beside({{"Normal", inner}, {"Tumor", Rectangle(30, 30, 40, 40)}}), 7600);
  EXPECT_EQ(tumor_beside({{"Stroma", Rectangle(-5, -5, 105, 105)},
                          {"Normal", Rectangle(95, 0, 150, 50)},
                          {"Tissue 1", inner}}),
            10'000);
  EXPECT_EQ(tumor_beside({{"Hotspot", inner}}, {{"Hotspot", "measure"}}), 10'000);
  EXPECT_THAT(ErrorOf([&] { tumor_beside({{"Tumor: Stroma", inner}}); }),
              HasSubstr("no known role"));
}

TEST_F(Drawings, AnOpenLineIsNeverAnAreaAndIsNamed) {
  const std::string line =
      "<pointlist><p><x>0</x><y>0</y></p><p><x>900</x><y>0</y></p><p><x>900</x><y>900</y></p></"
      "pointlist>";
  Put("a.ndpa",
      "<annotations><ndpviewstate><title>Front</title><annotation "
      "type='freehand'><closed>0</closed>" +
          line + "</annotation></ndpviewstate></annotations>");
  const Drawing drawing = ReadDrawing("a.ndpa", {.glass = SlideFrame::Glass{{}, {1, 1}}});
  EXPECT_TRUE(drawing.regions.empty());
  EXPECT_THAT(Describe(drawing.skipped), ElementsAre(HasSubstr("'Front' has an open line")));

  const std::string closed = RegionsGeoJson({{"Tumor", Rectangle(0, 0, 500, 500)}}, {}, 0);
  EXPECT_THAT(closed, AllOf(HasSubstr(R"("Polygon")"), Not(HasSubstr("Multi"))));
  Put("a.geojson",
      Format(
          R"([{},{{"type":"Feature","geometry":{{"type":"LineString","coordinates":[[600,0],[900,0],[900,300]]}},"properties":{{"classification":"Tumor"}}}}])",
          closed));
  Succeeds({"score", "--cells", Put("c.csv", "x,y,class\n9,9,immune\n"), "--mpp", "1", "--regions",
            "a.geojson"});
  EXPECT_EQ(AreaOf("tumor"), 0.25);
  EXPECT_THAT(TextAt(ReadRecord("cdscore-out/scores.json"), "/held/0"),
              HasSubstr("'Tumor' has an open line"));
}

TEST(MisplacedOutlines, AreToldFromLooseOnes) {
  for (const double scale : {0.2, 1.0, 8.0}) {
    const auto is_held = [&](Shape tumor) {
      Shape tissue = Disc({2000, 2000}, 1000);
      for (Shape* shape : {&tissue, &tumor})
        MoveVertices(*shape, [&](Point p) { return p * scale; });
      const Raster raster = Raster::Over({{0, 0}, Point{4000, 4000} * scale}, 8 * scale);
      return CheckOutlinesOnTissue({tumor}, Mask::Of(tissue, raster), 0.5, "").has_value();
    };
    EXPECT_TRUE(is_held(Disc({2850, 2000}, 500))) << "a tumor that has slipped over the edge";
    EXPECT_TRUE(is_held(Disc({2600, 2000}, 1000))) << "a whole section, shifted";
    EXPECT_TRUE(is_held(Rectangle(2400, 1800, 3400, 2200)));
    EXPECT_FALSE(is_held(Disc({2000, 2000}, 1300))) << "loose all around";
    EXPECT_FALSE(is_held(Rectangle(1000, 1000, 2000, 3000))) << "a box around one half";
    EXPECT_FALSE(is_held(Rectangle(850, 850, 2000, 3150)));
    EXPECT_FALSE(is_held(Intersection(Disc({2000, 2000}, 1150), Disc({2900, 2000}, 700))))
        << "loose along the edge";
  }
}

TEST_F(Drawings, AMisplacedOutlineHoldsItsSlideUntilItIsCorrected) {
  const SimulatedSlide slide = PutSlide("a.tif", 1500);
  const Box tissue = Bounds(slide.tissue[0].outline);
  PutRegions("a.geojson", {{"Tumor", Disc({tissue.Centre().x, tissue.min.y + 130}, 400)}});
  EXPECT_THAT(Succeeds({"detect", "a.tif", "--regions", "a.geojson"}), HasSubstr("Held: a: "));
  const auto held = [] { return At(ReadRecord("cdscore-out/a/summary.json"), "/held"); };
  EXPECT_THAT(Dump(held()), HasSubstr("misplaced"));
  EXPECT_THAT(ReadText("cdscore-out/a/report.html"), HasSubstr("misplaced"));
  Put("m.csv", "slide,regions\na.tif,a.geojson\n");
  EXPECT_THAT(Succeeds({"cohort", "run", "m.csv"}), HasSubstr("1 held"));
  PutRegions("a.geojson", {{"Tumor", slide.tumor}});
  Succeeds({"score", "cdscore-out/a", "--regions", "a.geojson", "--force"});
  EXPECT_TRUE(held().empty());
  EXPECT_THAT(Succeeds({"cohort", "status", "m.csv"}), HasSubstr("1 done"));
}

}  // namespace
}  // namespace cdscore
