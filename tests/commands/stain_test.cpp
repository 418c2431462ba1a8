#include <opencv2/imgproc.hpp>

#include "cdscore/core/error.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/image/mask_file.h"
#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "cdscore/stain/pixel_labels.h"
#include "support/slides.h"

namespace cdscore {
namespace {

class StainedArea : public InFolder {
 protected:
  // 1 x 0.5 mm of counterstain at 0.5 um/px, with a square of 5 um in every 10: a quarter of it.
  // The squares left of `brown_until` are brown, and the others blue.
  static std::string PutGrid(const std::string& name, int brown_until) {
    cv::Mat rgb(1000, 2000, CV_8UC3, cv::Scalar(215, 215, 235));
    for (int i = 0; i < 50 * 100; ++i) {
      const cv::Point corner(i % 100 * 20 + 5, i / 100 * 20 + 5);
      rgb({corner, cv::Size(10, 10)}) =
          corner.x < brown_until ? cv::Scalar(110, 65, 30) : cv::Scalar(90, 100, 170);
    }
    return PutPng(name + ".png", rgb);
  }
  static double Percent(const std::string& folder, const std::string& region = "tissue") {
    return NumberIn(folder + "/summary.json", "/regions/" + region + "/positive_area_percent");
  }
};

cv::Mat MaskIn(const fs::path& folder) {
  std::vector<std::pair<cv::Rect, cv::Mat>> tiles;
  ReadMaskFile(folder / "mask.tif", [&](cv::Rect pixels, const cv::Mat& values) {
    tiles.emplace_back(pixels, values.clone());
  });
  cv::Mat mask(cv::Size(tiles.back().first.br()), CV_8U);
  for (const auto& [pixels, values] : tiles) values.copyTo(mask(pixels));
  return mask;
}

TEST_F(StainedArea, EachMethodNamesItsDenominatorAndItsMaskHoldsItsFigure) {
  PutGrid("a", 800);
  Succeeds({"stain", "a.png", "--mpp", "0.5", "--out", "dab"});
  EXPECT_NEAR(NumberIn("dab/a/summary.json", "/positive_area_percent"), 10, 1e-9);
  EXPECT_EQ(ReadRecord("dab/a/summary.json").at("denominator"), "tissue");
  EXPECT_EQ(cv::countNonZero(MaskIn("dab/a") == kPositivePixel), 200'000);
  EXPECT_EQ(MaskIn("dab/a").at<uint8_t>(5, 5), kPositivePixel);
  Succeeds({"stain", "a.png", "--mpp", "0.5", "--out", "entropy", "--method", "entropy"});
  EXPECT_NEAR(Percent("entropy/a"), 40 * 0.96, 1e-9) << "the opening takes each square's corners";
  EXPECT_EQ(ReadRecord("entropy/a/summary.json").at("denominator"), "brown and blue area");

  Succeeds({"stain", "--config", "entropy/a/summary.json", "--out", "again", "--threads", "1"});
  EXPECT_TRUE(ReadBytes("again/a/mask.tif") == ReadBytes("entropy/a/mask.tif"));
  EXPECT_THAT(Fails({"stain", "a.png", "--mpp", "0.5", "--out", "entropy"}), HasSubstr("--force"));
  EXPECT_THAT(Fails({"score", "dab/a"}), HasSubstr("holds no cells"));
  EXPECT_THAT(Fails({"stain", "a.png", "--mpp", "0.5", "--method", "unet"}),
              HasSubstr("looks like IHC"));
}

TEST_F(StainedArea, RegionsAndTheCurveFollowTheOutlinesAndCurvesMatch) {
  PutRegions("r.geojson",
             {{"Tumor", Rectangle(0, 0, 1000, 1000)}, {"Necrosis", Rectangle(0, 0, 400, 1000)}});
  for (const auto& [name, until] : {std::pair("a", 800), {"b", 1400}}) {
    for (const char* method : {"dab", "entropy"})
      Succeeds({"stain", PutGrid(name, until), "--mpp", "0.5", "--method", method, "--out", method,
                "--regions", "r.geojson", "--margin-um", "100", "--bin-um", "20"});
  }
  EXPECT_NEAR(Percent("dab/a"), 25.0 * 400 / 1600, 0.05);
  EXPECT_NEAR(Percent("dab/a", "tumor"), 25.0 * 400 / 600, 0.05);
  EXPECT_NEAR(Percent("dab/a", "core"), 25, 0.05);
  EXPECT_NEAR(Percent("dab/a", "margin"), 0, 0.05);
  int bins = 0;
  for (const CsvRow& bin : ReadCsv("dab/a/curve.csv")) {
    if (bin.at("positive_area_percent").empty()) continue;
    EXPECT_NEAR(std::stod(bin.at("positive_area_percent")),
                std::stod(bin.at("distance_um")) < -100 ? 25 : 0, 0.05);
    ++bins;
  }
  EXPECT_EQ(bins, 40);
  Succeeds({"curves", "match", "dab", "entropy", "--out", "matched"});
  EXPECT_EQ(NumberIn("matched/matches.json", "/retrieval/0/found"), 2);
}

TEST_F(StainedArea, ACohortPoolsAreasAndResumes) {
  PutRegions("r.geojson", {{"Tumor", Rectangle(0, 0, 1000, 1000)}});
  Put("m.csv", "slide,patient,marker,regions,mpp\n" + PutGrid("a", 400) + ",1,CD3,r.geojson,0.5\n" +
                   PutGrid("b", 800) + ",1,CD3,r.geojson,0.5\n" + PutGrid("c", 2000) +
                   ",2,CD3,r.geojson,0.5\n");
  const Arguments run = {"cohort", "run", "m.csv", "--method", "dab", "--margin-um", "100"};
  Succeeds(run);
  const auto written = fs::last_write_time("cdscore-out/a/mask.tif");
  EXPECT_THAT(Succeeds(run), HasSubstr("3 done"));
  EXPECT_EQ(fs::last_write_time("cdscore-out/a/mask.tif"), written);
  Succeeds({"cohort", "merge", "m.csv", "--min-area-mm2", "0.01"});
  EXPECT_EQ(ReadCsv("cdscore-out/slides.csv")[1].at("positive_area_percent"), "10");
  const std::vector<CsvRow> patients = ReadCsv("cdscore-out/patients.csv");
  EXPECT_EQ(patients[0].at("CD3_tissue_percent"), "7.5");
  EXPECT_EQ(patients[1].at("group"), "high");
  PutRegions("r.geojson", {{"Tumor", Rectangle(0, 0, 900, 1000)}});
  EXPECT_THAT(Succeeds({"cohort", "status", "m.csv"}), HasSubstr("3 pending"));
  EXPECT_THAT(Succeeds({"cohort", "run", "m.csv", "--method", "detect", "--force"}),
              HasSubstr("0 failed, 0 pending"));
  EXPECT_FALSE(fs::exists("cdscore-out/a/mask.tif"));
}

TEST_F(StainedArea, MarksOnBackgroundAreInNeitherSensitivityNorSpecificity) {
  Succeeds({"stain", PutGrid("a", 800), "--mpp", "0.5", "--method", "entropy"});
  Put("marks.csv",
      "x,y,class\n10,10,CD3+\n30,10,Positive\n50,10,positive\n910,10,cd3+\n70,10,negative\n930,10,"
      "CD3-\n1,1,Negative\n20,20,negative\n");
  Succeeds({"evaluate", "--truth", "marks.csv", "--pred", "cdscore-out/a", "--out", "e"});
  EXPECT_EQ(NumberIn("e/metrics.json", "/marks/sensitivity"), 0.75);
  EXPECT_EQ(NumberIn("e/metrics.json", "/marks/specificity"), 0.5);
  EXPECT_EQ(NumberIn("e/metrics.json", "/marks/on_background"), 2);
  EXPECT_NEAR(NumberIn("e/metrics.json", "/percent/bias"), 38.4 - 50, 1e-9);
}

TEST_F(StainedArea, EstimatesAreJudgedByWhatTheOtherReadersCounted) {
  Put("e.csv",
      "Reader "
      "study\nImage;Reader;Estimate;Counted\na;A;20%;10\na;B;5;14\na;C;;12,0\nb;a;40;30\nb;B;30;"
      "20\nB;C;;28\n");
  for (const auto& [name, until] : {std::pair("a", 800), {"b", 2000}})
    Succeeds({"stain", PutGrid(name, until), "--mpp", "0.5", "--out", "areas"});
  Succeeds({"agreement", "e.csv", "--pred", "areas"});
  const Json readers = ReadRecord("cdscore-out/agreement.json").at("estimates");
  ASSERT_EQ(readers.size(), 3);
  EXPECT_EQ(readers[0].at("bias"), ((20 - 13) + (40 - 24)) / 2.0);
  EXPECT_EQ(readers[1].at("bias"), ((5 - 11) + (30 - 29)) / 2.0);
  EXPECT_NEAR(readers[2].at("bias"), ((10 - 12) + (25 - 26)) / 2.0, 1e-9);
  EXPECT_EQ(At(readers[0], "/intervals/bias"), Json({7, 16}));
  EXPECT_TRUE(fs::exists("cdscore-out/plots/bland-altman-3.svg"));
  EXPECT_THAT(Fails({"agreement", Put("f.csv", "image,reader,estimate,counted\na,A,120,3\n")}),
              HasSubstr("0 to 100"));
}

TEST_F(StainedArea, BlackIsDabOnlyWithABrownEdge) {
  cv::Mat rgb(400, 400, CV_8UC3, cv::Scalar::all(243));
  rgb.rowRange(60, 400).setTo(cv::Scalar(200, 200, 225));
  for (int i = 0; i < 13 * 11; ++i)
    cv::circle(rgb, {25 + i % 13 * 30, 80 + i / 13 * 30}, 6, cv::Scalar(120, 130, 190), cv::FILLED);
  cv::circle(rgb, {100, 200}, 9, cv::Scalar(110, 60, 25), cv::FILLED);
  for (const int x : {100, 300}) cv::circle(rgb, {x, 200}, 6, cv::Scalar::all(3), cv::FILLED);
  PutPng("a.png", rgb);
  for (const char* method : {"dab", "entropy"}) {
    Succeeds(
        {"stain", "a.png", "--mpp", "0.5", "--stain", "ihc", "--method", method, "--out", method});
    EXPECT_NEAR(NumberIn(fs::path(method) / "a/summary.json", "/positive_area_mm2") * 1e6,
                3.14 * 4.5 * 4.5, 6)
        << method;
  }
}

using RealStainedArea = WithRealData;

TEST_F(RealStainedArea, AFieldWithoutDabHasNextToNoArea) {
  PutPng("node.png", DecodeJpeg(ReadBytes(RealData("data/distractors/cytokeratin-node-1.jpg"))));
  for (const char* method : {"dab", "entropy"}) {
    Succeeds({"stain", "node.png", "--mpp", "0.5", "--method", method, "--out", method});
    EXPECT_LT(NumberIn(fs::path(method) / "node/summary.json", "/positive_area_percent"), 0.5)
        << method;
  }
}

TEST_F(RealStainedArea, TilesLeaveNoSeams) {
  PutPng("ihc.png", RealMosaic(9, 6));
  for (const char* method : {"dab", "entropy", "unet"}) {
    const bool he = std::string(method) == "unet";
    const fs::path slide = he ? RealData("data/consep/images/train_1.jpg") : "ihc.png";
    std::vector<cv::Mat> masks;
    for (const char* tile : {"2048", "256"}) {
      Succeeds({"stain", slide, "--mpp", "0.24", "--method", method, "--tile-px", tile, "--force"});
      masks.push_back(MaskIn("cdscore-out" / slide.stem()));
    }
    EXPECT_LT(cv::countNonZero(masks[0] != masks[1]),
              0.01 * cv::countNonZero(masks[0] == kPositivePixel))
        << method;
  }
}

}  // namespace

}  // namespace cdscore
