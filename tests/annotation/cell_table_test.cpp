#include <algorithm>
#include <tuple>

#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/io/files.h"
#include "support/support.h"

namespace cdscore {
namespace {

using CellTables = InFolder;

TEST_F(CellTables, AnyWayOfSavingGivesTheSameCells) {
  for (const char* text :
       {"x,y,class,score\n1234.5,20,immune,0.875\n30,40.25,tumor,0.5\n",
        "\xEF\xBB\xBFX;Y;Class;Score\r\n1234,5;20;Immune;0,875\r\n;;;\r\n30;40,25;TUMOUR;0,5\r\n",
        "sep=;\nx;y;class;score\n1.234,5;20;immune;0,875\n30;40,25;tumor;0,5",
        "Cells of slide 7, \"final\n\n Cell Type \tnote\t y \t x \tscore\n CD3+ immune cell "
        "\t\"a\tb\nc\"\t20\t1234.5\t.875\nTumor cell\t\t40.25\t30\t0.5\t\n",
        "x,y,class,score\r\"1,234.5\",20,\"immune\",8.75e-1\r30,40.25,tumor,0.5\r",
        "x,y,class,score\n\"1234,5\",20,immune,\"0,875\"\n30,\"40,25\",tumor,\"0,5\"\n",
        "x1,y1,x2,y2,score,class\n1230,10,1239,30,0.875,IMMUNE "
        "CELL\n20,40,40,40.5,0.5,epithelial\n",
        "YMax,XMin,Cell Type,XMax,YMin,score\n30,1230,CD3+ immune "
        "cell,1239,10,0.875\n40.5,20,Tumor cell,40,40,0.5\n"}) {
    const Cells cells = ReadCells(Put("cells.csv", text));
    ASSERT_THAT(Centres(cells), ElementsAre(Point{1234.5, 20}, Point{30, 40.25})) << text;
    EXPECT_EQ(cells[0].type, CellClass::kImmune) << text;
    EXPECT_EQ(cells[1].type, CellClass::kTumor) << text;
    EXPECT_EQ(cells[0].score, 0.875F) << text;
  }
}

TEST_F(CellTables, ABrokenOrAmbiguousTableNamesItsLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"x,y,class\n1,2,immune\n\n3,abc,immune\n", "line 4: y is 'abc'"},
           {"x,y,class\n1,,immune\n", "line 2: y is empty"},
           {"x,y,class\n1,5,2,5,immune\n", "line 2: 5 fields"},
           {"x;y;class\n1.234;2;immune\n",
            "line 2: x is '1.234', which may hold decimals or thousands"},
           {"x,y,class\n1,2,\"immune\n3,4,tumor\n", "line 2: a quotation mark"},
           {"x,y,class\n1,2,goblet\n3,4,CD3-\n", "'goblet' (line 2), 'CD3-' (line 3)"},
           {"x,y,class\n1,2,immune\n3,4\n", "line 3: the row ends"},
           {"x,y,X\n1,2,3\n", "two columns"},
           {"x,y,score\n1,2,87\n", "line 2: the score"},
           {"x,y\n1e300,2\n", "coordinate"},
           {"1,2,immune\n", "no header"},
           {std::string("\xFF\xFEx\0,\0y\0", 8), "UTF-8"}}) {
    EXPECT_THAT(ErrorOf([&] { ReadCells(Put("cells.csv", text)); }),
                AllOf(HasSubstr("cells.csv"), HasSubstr(message)));
  }
}

TEST_F(CellTables, OwnClassNamesOverruleKnownOnes) {
  const Cells cells = ReadCells(Put("a.csv", "x,y,class\n1,2,Lymphocyte\n3,4,goblet\n"), {},
                                {{"lymphocyte", "other"}, {"GOBLET", "tumor"}});
  EXPECT_THAT(BuiltInCounts(cells), ElementsAre(0, 1, 1));
}

TEST_F(CellTables, NonTumorIsNotTumor) {
  EXPECT_THAT(BuiltInCounts(
                  ReadCells(Put("a.csv", "x1,y1,x2,y2,score,class\n0,0,9,9,0.5,NON-TUMOR CELL\n"))),
              ElementsAre(0, 0, 1));
}

TEST_F(CellTables, QuPathsTablesCountFromTheBounds) {
  const SlideFrame frame{Mpp{0.5}, {1000, 2000}};
  EXPECT_THAT(Centres(ReadCells(Put("a.tsv", "x\ty\tclass\t\n10\t20\tTumor\n"), frame)),
              ElementsAre(Point{1010, 2020}));
  EXPECT_THAT(
      Centres(ReadCells(
          Put("b.tsv", "Classification\tCentroid X µm\tCentroid Y µm\nTumor\t10\t20\n"), frame)),
      ElementsAre(Point{1020, 2040}));
  EXPECT_THAT(Centres(ReadCells(Put("c.tsv", "x\ty\tclass\n10\t20\tTumor\n"), frame)),
              ElementsAre(Point{10, 20}));
}

TEST_F(CellTables, ReadersInvertWriters) {
  for (int seed = 0; seed < 8; ++seed) {
    Random random{seed};
    const Cells cells = RandomCells(seed * seed * 100, 150'000, random);
    WriteCellsCsv("a.csv", {cells});
    WriteCellsGeoJson("a.geojson.gz", {cells}, {700, 90'000});
    WriteCellsAsap("a.xml", {cells});
    for (const std::string path : {"a.csv", "a.geojson.gz", "a.xml"}) {
      const Cells read = ReadCells(path);
      ASSERT_EQ(Centres(read), Centres(cells)) << path;
      ASSERT_TRUE(std::ranges::equal(read, cells, [&](const Cell& a, const Cell& b) {
        return a.type == b.type && (path == "a.xml" || std::tie(a.width, a.height, a.score) ==
                                                           std::tie(b.width, b.height, b.score));
      })) << path;
    }
  }
}

TEST_F(CellTables, GeoJsonIsWrittenAsQuPathCounts) {
  WriteCellsGeoJson("a.geojson.gz", {Cells{{{1010, 2020}, 8, 8, 0.5, CellClass::kImmune}}},
                    {1000, 2000});
  const Json feature = At(ReadRecord("a.geojson.gz"), "/features/0");
  EXPECT_EQ(At(feature, "/geometry/coordinates"), (Json{10, 20}));
  EXPECT_EQ(TextAt(feature, "/properties/objectType"), "detection");
  EXPECT_EQ(At(feature, "/properties/classification/color").size(), 3);
}

TEST_F(CellTables, AMeasurementStaysWithItsCell) {
  CellTable table{.cells = {{.centre = {1, 2}}, {.centre = {3, 4}}, {.centre = {5, 6}}},
                  .measurements = {{"roundness", 2, {0.25F, 0.5F, NAN}}}};
  table.KeepIf([](const Cell& cell) { return cell.centre.x > 1; });
  WriteCellsCsv("a.csv", table);
  CellTable read{.measurements = {{"roundness"}}};
  ReadCellsInto(read, "a.csv");
  EXPECT_THAT(read.measurements[0].values, ElementsAre(0.5F, testing::IsNan()));
  WriteCellsGeoJson("a.geojson.gz", table, {});
  EXPECT_THAT(ReadText("a.geojson.gz"), HasSubstr(R"("roundness":0.5)"));
}

}  // namespace
}  // namespace cdscore
