#include <memory>
#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/detect/likelihood.h"
#include "cdscore/detect/peaks.h"
#include "cdscore/io/files.h"
#include "cdscore/nn/model_files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

using Likelihood = InFolder;
using RealLikelihood = WithRealData;

TEST_F(Likelihood, TheDenseMapEqualsTheNetworkOnEachPatchAlone) {
  const cv::Mat rgb = Simulate({{300}, {220}, {0.228}}).rgb({700, 300, 224, 192});
  const Model model = LoadModel({"likelihood"}).model;
  std::vector<std::unique_ptr<Runtime>> runtimes;
  runtimes.push_back(MakeFloatRuntime(model));
  if (Int8IsAvailable()) runtimes.push_back(MakeInt8Runtime(model, 224));
  for (const std::unique_ptr<Runtime>& runtime : runtimes) {
    const HeadMaps dense = RunNetwork(*runtime, rgb)[0];
    ASSERT_EQ(dense.columns, (224 - kPatchSide) / kPatchStride + 1);
    for (int i = 0; i < dense.rows * dense.columns; i += 37) {
      const cv::Mat patch = ~rgb({i % dense.columns * kPatchStride,
                                  i / dense.columns * kPatchStride, kPatchSide, kPatchSide});
      const HeadMaps alone = runtime->Run({patch.data, kPatchSide, kPatchSide})[0];
      ASSERT_EQ(alone.rows * alone.columns, 1);
      EXPECT_NEAR(*alone.values, dense.values.get()[i], 1e-3);
    }
  }
}

TEST_F(Likelihood, RadialSymmetryPartsTouchingSpotsAndPlacesThem) {
  cv::Mat map = cv::Mat::zeros(40, 60, CV_32F);
  for (const cv::Point spot : {cv::Point(10, 12), {16, 12}, {45, 30}})
    cv::circle(map, spot, 3, 1, cv::FILLED);
  cv::GaussianBlur(map, map, {}, 0.8);
  const Cells cells = CellsOfMap(map, {0.228}, 0.7F, 0.7F);
  EXPECT_EQ(MatchedShare(cells, {{{63, 71}}, {{87, 71}}, {{203, 143}}}, 2.5), 1);
  EXPECT_TRUE(CellsOfMap(map * 0.29, {0.228}, 0.05F, 0.05F).empty());
}

TEST_F(Likelihood, ItFindsOnlyImmuneCellsSoTheOtherCountsAreNull) {
  const SimulatedSlide slide = PutSlide("a.tif", 600, 0, {0.25});
  WriteCellsCsv("truth.csv", {slide.cells});
  Succeeds({"detect", "a.tif", "--model", "likelihood", "--regions",
            PutRegions("a.geojson", {{"Tumor", slide.tumor}})});
  const Json summary = ReadRecord("cdscore-out/a/summary.json");
  for (const char* figure :
       {"/counts/tumor", "/counts/other", "/density_per_mm2/tumor", "/pieces/0/other"})
    EXPECT_TRUE(summary.at(Json::json_pointer(figure)).is_null()) << figure;
  Succeeds({"score", "cdscore-out/a", "--regions", "a.geojson", "--out", "again"});
  for (const char* table : {"again/regions.csv", "again/pieces.csv"}) {
    EXPECT_EQ(ReadCsv(table)[0].at("tumor") + ReadCsv(table)[0].at("other"), "");
    EXPECT_NE(ReadCsv(table)[0].at("immune"), "");
  }
  EXPECT_THAT(ReadText("again/report.html"), HasSubstr("likelihood map"));
  Succeeds({"evaluate", "--truth", "truth.csv", "--pred", "cdscore-out/a", "--out", "judged"});
  EXPECT_GT(NumberIn("judged/metrics.json", "/detection/f1"), 0.9);
  EXPECT_THAT(Fails({"detect", "a.tif", "--model", "likelihood", "--model", "ihc"}, 2),
              HasSubstr("same classes"));
}

TEST_F(Likelihood, ItLearnsFromCountsAndMinesItsFalseCells) {
  const SimulatedSlide slide = PutSlide("a.tif", 260, 0, {0.228});
  WriteCellsCsv("b.csv", {PutSlide("b.tif", 260, 1, {0.228}).cells});
  Put("set.csv", "image,cells,count,split\na.tif,," + std::to_string(CountByClass(slide.cells)[0]) +
                     ",train\nb.tif,b.csv,,val\n");
  Put("recipe.yaml",
      "architecture: likelihood\ndataset: set.csv\ncrop: 96\nbatch: 8\n"
      "phases: [{steps: 60, learning_rate: 0.01}, {steps: 140, learning_rate: 0.01, "
      "mine_negatives: true}]");
  EXPECT_THAT(Cdscore({"train", "--config", "recipe.yaml"}).err, HasSubstr("hard negatives"));
  EXPECT_GT(NumberIn("cdscore-out/training.json", "/history/1/validation/set/f1"), 0.85);
  EXPECT_GT(NumberIn("cdscore-out/training.json", "/history/1/validation/set/patch_accuracy"), 0.9);
}

TEST_F(RealLikelihood, TilesLeaveNoSeams) {
  PutPng("a.png", RealMosaic(6, 5));
  Succeeds({"detect", "a.png", "--mpp", "0.24", "--model", "likelihood", "--out", "usual"});
  Succeeds({"detect", "a.png", "--mpp", "0.24", "--model", "likelihood", "--out", "small",
            "--tile-px", "256", "--tile-shift-px", "96"});
  EXPECT_GT(MatchedShare(ReadCells("usual/a/cells.csv"), ReadCells("small/a/cells.csv"), 0.5),
            0.995);
}

TEST_F(RealLikelihood, PigmentThatItHasNotSeenIsHardlyEverACell) {
  Succeeds({"detect", RealData("data/distractors/anthracosis-he-3.jpg"), "--mpp", "0.5", "--stain",
            "ihc", "--model", "likelihood", "--no-artefacts"});
  // The field is full of it; the model's card gives the count.
  EXPECT_LE(NumberIn("cdscore-out/anthracosis-he-3/summary.json", "/counts/immune"), 15);
}

}  // namespace

}  // namespace cdscore
