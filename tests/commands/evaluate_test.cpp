#include <algorithm>
#include <array>

#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/text.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

double Metric(const std::string& pointer) { return NumberIn("cdscore-out/metrics.json", pointer); }

using Evaluate = InFolder;

TEST_F(Evaluate, PoolsFoldersAndNamesATruthWithNoPartner) {
  Put("truth/a.csv", "x,y,class\n0,0,immune\n100,0,tumor\n");
  Put("truth/B_consensus.csv", "x,y,class\n0,0,immune\n");
  Put("pred/a.csv", "x,y,class,score\n11,0,immune,0.9\n112,0,tumor,0.8\n");
  const Arguments call = {"evaluate", "--truth", "truth", "--pred", "pred", "--mpp", "0.5"};
  EXPECT_THAT(Fails(call), HasSubstr("B_consensus.csv: has no partner"));
  Put("pred/b.csv", "x,y,class,score\n");
  EXPECT_THAT(Succeeds(call), HasSubstr("within 5.75 um"));
  EXPECT_THAT(
      (std::array{Metric("/detection/tp"), Metric("/detection/fp"), Metric("/detection/fn")}),
      ElementsAre(1, 1, 2));
  EXPECT_EQ(Metric("/classes/immune/ap"), 0.5);
  EXPECT_EQ(Metric("/per_image/0/classes/immune/f1"), 1);
  EXPECT_EQ(Metric("/confusion/tumor/none"), 1);
  EXPECT_EQ(Metric("/counts/mae"), 0.5);
  Fails({"evaluate", "--truth", "truth", "--pred", "pred", "--force"}, 2);
}

TEST_F(Evaluate, ABaselineFailsBeyondTheToleranceAndNamesTheFigure) {
  Put("truth.csv", "x,y,class\n0,0,immune\n100,0,tumor\n");
  Succeeds({"evaluate", "--truth", "truth.csv", "--pred", "truth.csv", "--mpp", "0.5", "--out",
            "before"});
  Arguments call = {"evaluate",
                    "--truth",
                    "truth.csv",
                    "--pred",
                    Put("worse.csv", "x,y,class,score\n0,0,immune,1\n"),
                    "--mpp",
                    "0.5",
                    "--baseline",
                    "before/metrics.json"};
  EXPECT_THAT(Fails(call), AllOf(HasSubstr("detection.recall is 0.5 against 1"),
                                 HasSubstr("classes.tumor.precision is undefined")));
  call.back() = Put("part.json", R"({"detection": {"recall": 0.6}})");
  Fails(call);
  call.insert(call.end(), {"--tolerance", "0.1"});
  Succeeds(call);
  Put("part.json", R"({"detection": {"recall": 0.1}, "protocol": {"radius_um": 3}})");
  EXPECT_THAT(Fails(call), HasSubstr("radius_um 3"));
}

TEST_F(Evaluate, SampledFieldsLimitWhatCounts) {
  Cells cells = PutSlide("a.tif", 1600).cells;
  Succeeds({"sample", "a.tif", "--fields", "4", "--field-um", "150", "--out", "fields"});
  const std::vector<CsvRow> rows = ReadCsv("fields/manifest.csv");
  ASSERT_EQ(rows.size(), 4);
  const Shape fields = ReadFields("fields/regions/a.geojson");
  EXPECT_EQ(Area(fields), 4 * 300 * 300);
  std::erase_if(cells, [&](const Cell& cell) {
    return std::ranges::none_of(rows, [&](const CsvRow& row) {
      return Box{{0, 0}, {300, 300}}.Contains(
          cell.centre - Point{std::stod(row.at("x")), std::stod(row.at("y"))});
    });
  });
  WriteCellsCsv("marks.csv", {cells});
  Succeeds({"detect", "a.tif", "fields/" + rows[0].at("image"), "--out", "found"});
  Succeeds({"evaluate", "--truth", "marks.csv", "--pred", "found/a", "--regions",
            "fields/regions/a.geojson", "--slide", "a.tif"});
  EXPECT_GT(Metric("/detection/precision"), 0.95);
  Succeeds({"evaluate", "--truth", "marks.csv", "--pred", "found/a", "--force"});
  EXPECT_LT(Metric("/detection/precision"), 0.3);
  Succeeds({"agreement", "marks.csv", "found/a", "--regions", "fields/regions/a.geojson", "--out",
            "raters"});
  EXPECT_GT(NumberIn("raters/agreement.json", "/pairs/0/kappa_regular"), 0.85);
}

TEST_F(Evaluate, AFolderLikeTheZenodoRecordIsReportedBesideThePaper) {
  const PerClass<std::string> names = {"CD3+ immune cell", "Tumor cell", "Other cell"};
  for (int seed = 0;
       const std::string name : {"HNSCC/HNSCC_28", "HNSCC/HNSCC_01", "GC/test/GC_20"}) {
    const SimulatedSlide slide = Simulate({{400}, {400}, {0.23}, seed++});
    std::string table = "Cell Type,YMin,XMin,XMax,YMax\nDiverse,5,5,9,9\n";
    for (const Cell& cell : slide.cells) {
      const auto [x, y] = cell.centre;
      table +=
          Join(std::array{names[Index(cell.type)], FormatNumber(y - 12, 0), FormatNumber(x - 12, 0),
                          FormatNumber(x + 12, 0), FormatNumber(y + 12, 0)},
               ",") +
          "\n";
    }
    Put("record/" + name + (seed == 2 ? ".csv" : "_consensus.csv"), table);
    WriteTiff("record/" + name + ".tif", slide.rgb, {25'400.0 / 72}, TiffCompression::kLossless);
  }
  const Finished run = Cdscore({"evaluate", "--dataset", "record"});
  EXPECT_THAT(run.out, testing::ContainsRegex("HNSCC +immune +[01][.][0-9]+ +0.740"));
  EXPECT_THAT(run.err, HasSubstr("Table A.1"));
  EXPECT_EQ(Metric("/images"), 2);
  EXPECT_EQ(Metric("/per_indication/0/paper_ap/tumor"), 0.85);
  EXPECT_GT(Metric("/per_indication/0/map_fine"), 0.85);
  fs::remove("record/HNSCC/HNSCC_01.csv");
  EXPECT_THAT(Fails({"evaluate", "--dataset", "record"}), HasSubstr("HNSCC_01.tif"));
}

TEST_F(Evaluate, AgreementListsPairsInOrderAndWritesTheConsensus) {
  Put("1/a.csv", "x,y,class\n0,0,immune\n100,0,tumor\n200,0,other\n");
  Put("2/a.csv", "x,y,class\n2,0,immune\n100,2,tumor\n200,0,tumor\n");
  Put("3/a.csv", "x,y,class\n1,0,immune\n");
  Succeeds({"agreement", "1/a.csv", "2/a.csv", "3/a.csv", "--mpp", "0.5"});
  const Json agreement = ReadRecord("cdscore-out/agreement.json");
  EXPECT_EQ(TextAt(agreement, "/pairs/1/a") + TextAt(agreement, "/pairs/1/b"), "1/a.csv3/a.csv");
  EXPECT_NEAR(At(agreement, "/pairs/0/kappa_listwise"), 0.5, 1e-12);
  EXPECT_EQ(At(agreement, "/pairs/0/landis_koch/kappa_listwise"), "moderate");
  EXPECT_EQ(At(agreement, "/raters/1/counts/tumor/relative_difference"), 1);
  EXPECT_EQ(ReadText("cdscore-out/consensus.csv"),
            "x,y,width,height,class,score\n1,0,,,immune,\n200,0,,,diverse,\n100,1,,,tumor,\n");
  Succeeds({"agreement", "1", "2", "3", "--mpp", "0.5", "--out", "folders"});
  EXPECT_EQ(ReadText("folders/consensus/a.csv"), ReadText("cdscore-out/consensus.csv"));
  Put("3/extra.csv", "x,y\n");
  EXPECT_THAT(Fails({"agreement", "1", "2", "3", "--mpp", "0.5"}), HasSubstr("extra.csv"));
}

using RealAccuracy = WithRealData;

TEST_F(RealAccuracy, LystoCounts) {
  Succeeds({"evaluate", "--dataset", RealData("data/lysto/manifest.csv")});
  EXPECT_EQ(Metric("/images"), 94);
  EXPECT_GE(Metric("/counts/qwk"), 0.83);
}

TEST_F(RealAccuracy, TmarkerDetection) {
  Succeeds({"evaluate", "--dataset", RealData("data/tmarker"), "--marker", "Ki-67"});
  EXPECT_GE(Metric("/detection/f1"), 0.86);
}

TEST_F(RealAccuracy, ThePathologistsAgreeAsPublished) {
  Succeeds({"evaluate", "--dataset", RealData("data/tmarker"), "--pred",
            RealData("data/tmarker/cells_rater2")});
  EXPECT_NEAR(Metric("/detection/f1"), 0.88, 0.006);
  EXPECT_NEAR(Metric("/tumor_other_agreement"), 0.88, 0.006);
}

}  // namespace
}  // namespace cdscore
