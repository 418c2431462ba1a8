#include <parquet/api/reader.h>

#include <algorithm>
#include <numbers>

#include "cdscore/annotation/read.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

double Figure(const std::string& pointer, const std::string& folder = "cdscore-out/a") {
  return NumberIn(folder + "/scores.json", pointer);
}

using Score = InFolder;

TEST_F(Score, TheDemoEndsWithCoreMarginAndACurve) {
  EXPECT_THAT(Succeeds({"demo"}),
              AllOf(HasSubstr("core"), HasSubstr("margin"), HasSubstr("curve.svg")));
  const std::string result = "cdscore-out/simulated-slide";
  EXPECT_NEAR(Figure("/curve_peak/distance_um", result), 90, 25);
  EXPECT_GT(Figure("/regions/margin/immune_per_mm2", result),
            4 * Figure("/regions/core/immune_per_mm2", result));
  EXPECT_THAT(ReadText(result + "/report.html"),
              AllOf(HasSubstr("simulated"), HasSubstr("invasive front")));
  EXPECT_EQ(ReadCsv(result + "/curve.csv").size(), 400);
  EXPECT_EQ(ReadCsv(result + "/curve.csv").at(0).at("immune_per_mm2"), "");
}

TEST_F(Score, CellsFromAnotherToolAreScoredInTheUnionOfTheRegions) {
  Put("cells.csv",
      "x,y,class\n100,100,immune\n900,100,immune\n900,200,tumor\n1500,100,immune\n2900,100,"
      "other\n5000,100,immune\n2100,900,immune\n");
  PutRegions("r.geojson", {{"Tumor", Rectangle(0, 0, 1200, 1000)},
                           {"=Stroma", Rectangle(1200, 0, 3000, 1000)},
                           {"Necrosis", Rectangle(2000, 800, 2500, 1000)}});
  const Arguments call = {"score",     "--cells",   "cells.csv", "--mpp",       "1",
                          "--regions", "r.geojson", "--role",    "=stroma=host"};
  Succeeds(call);
  EXPECT_EQ(ReadText("cdscore-out/regions.csv"),
            "region,area_mm2,immune,tumor,other,immune_per_mm2\ntissue,2.9,3,1,1,1."
            "034482759\ntumor,1.2,2,1,0,1.666666667\n"
            "margin,1,2,1,0,2\ncore,0.7,1,0,0,1.428571429\ninner_margin,0.5,1,1,0,2\n"
            "outer_margin,0.5,1,0,0,2\nintraepithelial,,,,,\nstromal,,,,,\n'=Stroma,1.7,1,0,1,0."
            "588235294\n");
  EXPECT_THAT(Fails({call.begin(), call.end() - 2}), HasSubstr("--role"));
}

TEST_F(Score, ScoringAgainNeedsNoSlideAndNewCellsRemoveOldScores) {
  const SimulatedSlide slide = PutSlide("a.tif", 1600);
  Succeeds({"detect", "a.tif", "--regions", PutRegions("a.geojson", {{"Tumor", slide.tumor}}),
            "--margin-um", "100"});
  const std::string table = ReadText("cdscore-out/a/regions.csv");
  EXPECT_NEAR(Figure("/regions/tissue/area_mm2"),
              NumberIn("cdscore-out/a/summary.json", "/tissue_area_mm2"), 1e-9);
  EXPECT_EQ(Figure("/regions/tissue/immune"),
            NumberIn("cdscore-out/a/summary.json", "/counts/immune"));
  fs::rename("a.tif", "away.tif");
  Succeeds({"score", "--config", "cdscore-out/a/scores.json", "--out", "again"});
  EXPECT_EQ(ReadText("again/regions.csv"), table);
  EXPECT_THAT(Fails({"score", "cdscore-out/a", "--regions", "a.geojson", "--margin-um", "200"}),
              HasSubstr("--force"));
  Succeeds({"score", "cdscore-out/a", "--regions", "a.geojson", "--margin-um", "200", "--force"});
  EXPECT_GT(Figure("/regions/margin/area_mm2"), 1.8 * Figure("/regions/margin/area_mm2", "again"));
  PutSlide("a.tif", 600, 1);
  Succeeds({"detect", "a.tif", "--force"});
  EXPECT_FALSE(fs::exists("cdscore-out/a/regions.csv") || fs::exists("cdscore-out/a/scores.json"));
}

TEST_F(Score, UnreadTissueIsNeverScoredAsEmpty) {
  PutSlide("a.tif", 2400);
  PutRegions("small.geojson", {{"Tumor", Disc({1500, 1800}, 300)}});
  Succeeds({"detect", "a.tif", "--regions", "small.geojson", "--margin-um", "150", "--out", "all"});
  Succeeds(
      {"detect", "a.tif", "--regions", "small.geojson", "--margin-um", "150", "--only-regions"});
  EXPECT_LT(Figure("/regions/tissue/area_mm2"), 0.3 * Figure("/regions/tissue/area_mm2", "all/a"));
  EXPECT_NEAR(Figure("/regions/margin/area_mm2"), Figure("/regions/margin/area_mm2", "all/a"),
              1e-3);
  EXPECT_NEAR(Figure("/regions/margin/tumor"), Figure("/regions/margin/tumor", "all/a"), 5);
  Succeeds(
      {"score", "cdscore-out/a", "--regions", "small.geojson", "--margin-um", "100", "--force"});
  EXPECT_THAT(Fails({"score", "cdscore-out/a", "--regions", "small.geojson", "--force"}),
              HasSubstr("beyond what was analysed"));
}

TEST_F(Score, OutlinesMustLieOnTheTissueAndNeedNoTumor) {
  PutSlide("a.tif", 1000);
  EXPECT_THAT(Fails({"detect", "a.tif", "--regions",
                     PutRegions("far.geojson", {{"Tumor", Disc({9000, 9000}, 500)}})}),
              HasSubstr("outside the slide"));
  EXPECT_THAT(Tree("cdscore-out"), testing::IsEmpty());
  Succeeds({"detect", "a.tif"});
  EXPECT_THAT(Fails({"score", "cdscore-out/a", "--regions",
                     PutRegions("off.geojson", {{"Tumor", Disc({1800, 200}, 500)}})}),
              HasSubstr("mostly miss"));
  EXPECT_THAT(Cdscore({"score", "cdscore-out/a", "--regions",
                       PutRegions("roi.geojson", {{"ROI", Disc({800, 700}, 200)}})})
                  .err,
              HasSubstr("--role NAME=tumor"));
  EXPECT_NEAR(Figure("/regions/ROI/area_mm2"), std::numbers::pi * 0.01, 1e-6);
  EXPECT_EQ(ReadCsv("cdscore-out/a/regions.csv").at(2), (CsvRow{{"region", "margin"},
                                                                {"area_mm2", ""},
                                                                {"immune", ""},
                                                                {"tumor", ""},
                                                                {"other", ""},
                                                                {"immune_per_mm2", ""}}));
  const std::string cells = ReadText("cdscore-out/a/cells.csv");
  Put("cdscore-out/a/cells.csv", cells.substr(0, cells.find('\n', cells.size() / 2) + 1));
  EXPECT_THAT(Fails({"score", "cdscore-out/a", "--force"}), HasSubstr("does not hold"));
}

TEST_F(Score, PiecesGetARowEachAndCanBeDropped) {
  PutSlide("a.tif", 2000);
  Succeeds({"detect", "a.tif"});
  Succeeds({"score", "cdscore-out/a"});
  const std::vector<CsvRow> pieces = ReadCsv("cdscore-out/a/pieces.csv");
  ASSERT_EQ(pieces.size(), 2);
  Succeeds({"score", "cdscore-out/a", "--exclude-piece", "2", "--force"});
  Succeeds({"detect", "a.tif", "--exclude-piece", "2", "--out", "dropped"});
  EXPECT_NEAR(Figure("/regions/tissue/area_mm2"), std::stod(pieces[0].at("area_mm2")), 1e-8);
  EXPECT_NEAR(NumberIn("dropped/a/summary.json", "/tissue_area_mm2"),
              std::stod(pieces[0].at("area_mm2")), 1e-8);
  EXPECT_THAT(Fails({"score", "cdscore-out/a", "--exclude-piece", "3", "--force"}),
              HasSubstr("no piece 3"));
}

TEST_F(Score, ExportsReadBackAndTheProposedOutlineIsTheTumor) {
  const SimulatedSlide slide = PutSlide("a.tif", 2000);
  Succeeds({"detect", "a.tif"});
  for (const char* format : {"qupath", "parquet", "tumor-outline"})
    Succeeds({"export", "cdscore-out/a", "--to", format, "--out", "x"});
  Succeeds({"export", "cdscore-out/a", "--to", "asap", "--class", "immune", "--out", "x"});
  const Cells cells = ReadCells("cdscore-out/a/cells.csv");
  EXPECT_EQ(Centres(ReadCells("x/a-cells.geojson.gz")), Centres(cells));
  EXPECT_THAT(BuiltInCounts(ReadCells("x/a-immune.xml")),
              ElementsAre(BuiltInCounts(cells)[0], 0, 0));
  const auto parquet = parquet::ParquetFileReader::OpenFile("x/a-cells.parquet");
  std::vector<double> ys(cells.size() + 1);
  int64_t count = 0;
  std::static_pointer_cast<parquet::DoubleReader>(parquet->RowGroup(0)->Column(1))
      ->ReadBatch(std::ssize(ys), nullptr, nullptr, ys.data(), &count);
  ys.resize(count);
  EXPECT_TRUE(std::ranges::equal(ys, Centres(cells), {}, {}, &Point::y));
  EXPECT_FALSE(fs::exists("cdscore-out/a/scores.json"));
  Succeeds({"score", "cdscore-out/a", "--regions", "x/a-tumor-outline.geojson"});
  EXPECT_NEAR(Figure("/regions/tumor/area_mm2") / slide.mpp.ToMm2(Area(slide.tumor)), 1, 0.1);
}

}  // namespace
}  // namespace cdscore
