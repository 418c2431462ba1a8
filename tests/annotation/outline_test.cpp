#include <algorithm>
#include <array>
#include <numbers>
#include <tuple>

#include "cdscore/annotation/read.h"
#include "cdscore/slide/slide.h"
#include "support/slides.h"

namespace cdscore {
namespace {

double TotalArea(const Regions& regions) {
  double area = 0;
  for (const Region& region : regions) area += Area(region.shape);
  return area;
}

std::string AperioRegion(const Ring& ring, const std::string& attributes = "Type='0'") {
  std::string xml = "<Region " + attributes + "><Vertices>";
  for (const Point point : ring)
    xml += "<Vertex X='" + std::to_string(point.x) + "' Y='" + std::to_string(point.y) + "'/>";
  return xml + "</Vertices></Region>";
}

Regions ReadAperio(const std::string& regions) {
  return ReadRegions(Put("a.xml", "<Annotations><Annotation Name='Tumor'><Regions>" + regions +
                                      "</Regions></Annotation></Annotations>"));
}

using Outlines = InFolder;

TEST_F(Outlines, ASelfCrossingOutlineKeepsAllThatItEncloses) {
  EXPECT_NEAR(TotalArea(ReadAperio(AperioRegion({{0, 0}, {100, 100}, {100, 0}, {0, 100}}))), 5000,
              1e-6);
  // The stroke goes round once, and on over a part of its own inside.
  EXPECT_NEAR(TotalArea(ReadAperio(AperioRegion(
                  {{0, 0}, {100, 0}, {100, 100}, {0, 100}, {0, 10}, {50, 10}, {50, 50}, {0, 50}}))),
              10'000, 1e-6);
}

TEST_F(Outlines, HolesCutButIslandsInThemStay) {
  const auto square = [](double from, double to) { return Corners({{from, from}, {to, to}}); };
  EXPECT_NEAR(TotalArea(ReadAperio(AperioRegion(square(20, 80), "Type='1' NegativeROA='1'") +
                                   AperioRegion(square(0, 100), "Type='1'") +
                                   AperioRegion(square(40, 50), "Type='1'"))),
              10'000 - 3600 + 100, 1e-6);
}

TEST_F(Outlines, OpenStrokesJoinIntoOneOutline) {
  const Regions regions =
      ReadAperio(AperioRegion({{0, 0}, {500, 0}, {1000, 0}, {1000, 499}}) +
                 AperioRegion({{0, 1000}, {500, 1000}, {1000, 1000}, {1000, 501}}));
  ASSERT_EQ(regions.size(), 1);
  EXPECT_NEAR(TotalArea(regions), 1e6, 1e-6);
}

TEST_F(Outlines, EveryQuPathDialectGivesItsClassAndShift) {
  const std::string square =
      R"("geometry":{"type":"Polygon","coordinates":[[[0,0],[900,0],[900,900],[0,900],[0,0]]]})";
  const Regions regions = ReadRegions(
      Put("a.json",
          R"([{"type":"Feature","id":"PathAnnotationObject",)" + square +
              R"(,"properties":{"classification":{"name":"Tumor","colorRGB":-1}}},
        {"type":"Feature",)" +
              square +
              R"(,"properties":{"objectType":"annotation","classification":{"names":["Tumor","Positive"]},
          "childObjects":[{"type":"Feature",)" +
              square + R"(,"properties":{"classification":"Stroma"}},
                          {"type":"Feature",)" +
              square + R"(,"properties":{"object_type":"detection"}}]}}])"),
      {.qupath_origin = {50, 70}});
  ASSERT_EQ(regions.size(), 3);
  EXPECT_THAT((std::array{regions[0].name, regions[1].name, regions[2].name}),
              ElementsAre("Tumor", "Tumor: Positive", "Stroma"));
  EXPECT_EQ(Bounds(regions[0].shape).min, (Point{50, 70}));
}

TEST_F(Outlines, BrokenFilesAreNamed) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"<Annotations>\n<Annotation>", "line 2 is not valid XML"},
           {"<svg/>", "not from ImageScope"},
           {"<annotations/>", "--slide"},
           {R"({"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[0,"a"]]]}})",
            "not GeoJSON"},
           {R"({"type":"FeatureCollection","features":[)", "not valid JSON"},
           {R"({"counts":3})", "not GeoJSON"}}) {
    EXPECT_THAT(ErrorOf([&] { ReadRegions(Put("outline", text)); }), HasSubstr(message));
  }
}

using RealOutlines = WithRealData;

Regions Read(const std::string& name) { return ReadRegions(RealData("formats/" + name)); }

TEST_F(RealOutlines, AreasAreThoseOfTheSources) {
  for (const auto& [name, count, area] : std::vector<std::tuple<std::string, size_t, double>>{
           {"qupath-brush.json", 1, 10071.9},
           {"qupath-ellipse.json", 1, 45350.5},
           {"qupath-line.json", 0, 0},
           {"qupath-polyline.json", 0, 0},
           {"qupath-polygon.json", 1, 94491.5},
           {"qupath-rectangle.json", 1, 36960},
           {"qupath-wand.json", 1, 2651.5},
           {"qupath-polygon-cell-classified.json", 4, 442.6},
           {"qupath05.geojson", 3, 168998},
           {"holed.geojson", 1, 7827735.3},
           {"TD_01_verysmall_mIF.geojson", 6, 148764.6},
           {"polygon.geojson", 1, 54694789.6}}) {
    const Regions regions = Read("qupath-geojson/" + name);
    EXPECT_EQ(regions.size(), count) << name;
    EXPECT_NEAR(TotalArea(regions), area, 0.51) << name;
  }
  EXPECT_EQ(Read("qupath-geojson/qupath05.geojson").at(0).name, "UT");
  EXPECT_EQ(Read("qupath-geojson/Single_cells.geojson").size(), 7);

  const Regions aperio = Read("imagescope-xml/TCGA-EJ-5518-01Z-00-DX1.xml");
  const std::array areas = {29046450.0, 641099844.0, 3853031.0, 8308724.0};
  ASSERT_EQ(aperio.size(), areas.size());
  for (size_t i = 0; i < areas.size(); ++i) EXPECT_NEAR(Area(aperio[i].shape) / areas[i], 1, 2e-3);
  EXPECT_NE(aperio[0].name, aperio[2].name);
  const Regions written = Read("imagescope-xml/imagescope_xml_utils-test.xml");
  ASSERT_EQ(written.size(), 4);
  EXPECT_NEAR(TotalArea({written.begin(), written.begin() + 3}), 50633 + 114240 + 79632, 2);
  const Box ellipse = Bounds(written[3].shape);
  EXPECT_NEAR(Area(written[3].shape) / (ellipse.Width() * ellipse.Height()), std::numbers::pi / 4,
              1e-3);
}

TEST_F(RealOutlines, HaloHolesFindTheirParents) {
  std::vector<size_t> holes;
  for (const Region& region : Read("halo-annotations/test_findholes.annotations"))
    holes.push_back(region.shape.at(0).holes.size());
  EXPECT_THAT(holes, testing::UnorderedElementsAre(1, 1, 1, 3));
  EXPECT_EQ(Read("halo-annotations/test_types.annotations").size(), 6) << "and one open line";
  EXPECT_EQ(Read("halo-annotations/test_comments.annotations").size(), 3);
  EXPECT_EQ(Read("halo-annotations/example_holes.annotations").size(), 6);
  EXPECT_EQ(std::ranges::count(Read("halo-annotations/test_layers.annotations"), "secondlayer",
                               &Region::name),
            2);
  EXPECT_EQ(Area(Read("halo-annotations/123456_annotation_from_halo.xml").at(0).shape), 9 * 39);
}

TEST_F(RealOutlines, AsapGroupsAreClasses) {
  for (const auto& [name, malignant, benign] :
       {std::tuple("classification", 2, 2), {"detection", 22, 1}, {"segmentation", 2, 2}}) {
    const Regions regions = Read(std::string("asap-xml/CMU-1_") + name + ".xml");
    EXPECT_EQ(std::ranges::count(regions, "malignant", &Region::name), malignant);
    EXPECT_EQ(std::ranges::count(regions, "benign", &Region::name), benign);
  }
  EXPECT_EQ(Read("asap-xml/asap-polygon.xml").at(0).shape.at(0).outline.size(), 6);
}

TEST_F(RealOutlines, CellsAreThoseOfTheSources) {
  const ClassMap classes = {{"single_cells_demo", "other"},
                            {"calib1", "unknown"},
                            {"multipoint", "unknown"},
                            {"point", "unknown"},
                            {"calib2", "unknown"},
                            {"calib3", "unknown"},
                            {"class_1", "unknown"},
                            {"circles", "unknown"},
                            {"two_circles", "unknown"},
                            {"Dye 1+", "other"},
                            {"Dye 1+ Dye 2+", "tumor"},
                            {"Dye 1+ Dye 3+", "immune"},
                            {"Dye 1+ Dye 2+ Dye 3+", "tumor"}};
  const auto read = [&](const std::string& name) {
    return ReadCells(RealData("formats/" + name), {Mpp{0.5}}, classes);
  };
  EXPECT_THAT(Centres(read("asap-xml/asap-dot.xml")), ElementsAre(Point{23071.5605, 16831.0098}));
  EXPECT_EQ(read("asap-xml/asap-pointset.xml").size(), 5);
  EXPECT_EQ(read("qupath-geojson/qupath-multipoint.json").size(), 3);
  EXPECT_THAT(Centres(read("qupath-geojson/qupath-point.json")),
              ElementsAre(Point{26833.53, 15424.94}));
  EXPECT_THAT(BuiltInCounts(read("qupath-geojson/test_object_classification.geojson")),
              ElementsAre(0, 0, 1));
  EXPECT_THAT(BuiltInCounts(read("qupath-geojson/Single_cells.geojson")), ElementsAre(0, 0, 121));
  const Cells measured = read("qupath-measurements/test_object_detection.tsv");
  EXPECT_THAT(BuiltInCounts(measured), ElementsAre(0, 0, 9));
  EXPECT_EQ(measured.at(0).centre, (Point{30962 * 2, 477.76 * 2}));
  const Cells halo = read("halo-csv/tiny_halo.csv.gz");
  EXPECT_EQ(halo.size(), 10);
  EXPECT_EQ(BuiltInCounts(halo)[Index(CellClass::kTumor)], 8);
  EXPECT_EQ(halo.at(0).centre, (Point{2121, 1092.5}));
}

TEST_F(RealOutlines, NdpaCountsFromTheCentreOfTheGlass) {
  const SlideFrame frame = Slide(RealData("formats/ndpi/test3-DAPI-2-(387).ndpi")).Frame({});
  Put("a.ndpa",
      "<annotations><ndpviewstate><title>Tumor</title><x>5</x><y>5</y><annotation "
      "type='circle'><x>12538720</x><y>-96063</y>"
      "<radius>100000</radius></annotation></ndpviewstate></annotations>");
  const Shape circle = ReadRegions("a.ndpa", frame).at(0).shape;
  EXPECT_LT(SquaredDistance(Bounds(circle).Centre(), {1984, 2432}), 1e-6);
  EXPECT_NEAR(Mpp{0.2281750559}.ToMm2(Area(circle)), std::numbers::pi * 0.01, 1e-8);
}

}  // namespace
}  // namespace cdscore
