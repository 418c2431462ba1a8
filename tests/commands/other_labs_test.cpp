#include <array>
#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/read.h"
#include "cdscore/core/random.h"
#include "cdscore/dataset/dataset.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "support/other_labs.h"
#include "support/slides.h"

namespace cdscore {
namespace {

Json SummaryOf(const std::string& command, const cv::Mat& rgb, const Arguments& more = {},
               Mpp mpp = {0.5}) {
  WriteTiff("a.tif", rgb, mpp, TiffCompression::kLossless);
  Arguments call = {command, "a.tif", "--force"};
  call.insert(call.end(), more.begin(), more.end());
  Succeeds(call);
  return ReadRecord("cdscore-out/a/summary.json");
}

double Change(const Json& changed, const Json& original, const std::string& pointer) {
  return At(changed, pointer).get<double>() / At(original, pointer).get<double>();
}

cv::Mat Section() { return Simulate({{900}, {700}}).rgb; }

using OtherLabs = InFolder;

TEST_F(OtherLabs, EveryMethodSeesThroughATintAndRecordsIt) {
  const cv::Mat section = Section();
  for (const auto& [call, figure] : std::vector<std::pair<Arguments, std::string>>{
           {{"detect"}, "/density_per_mm2/immune"},
           {{"detect", "--stain", "he"}, "/counts/tumor"},
           {{"stain", "--method", "dab"}, "/positive_area_percent"},
           {{"stain", "--method", "entropy"}, "/positive_area_percent"}}) {
    const Arguments more(call.begin() + 1, call.end());
    const Json plain = SummaryOf(call[0], section, more);
    const Json yellow = SummaryOf(call[0], OnGlassOf(section, {238, 230, 196}), more);
    EXPECT_EQ(At(yellow, "/white_point"), Json({238, 230, 196}));
    EXPECT_NEAR(Change(yellow, plain, figure), 1, 0.02) << call.back();
    EXPECT_NEAR(Change(yellow, plain, "/tissue_area_mm2"), 1, 0.005);
  }
}

TEST_F(OtherLabs, RedChromogensAreIhcAndAreCounted) {
  const cv::Mat section = Section();
  const Json cells = SummaryOf("detect", section);
  const Json area = SummaryOf("stain", section);
  EXPECT_EQ(At(cells, "/chromogen"), "dab");
  for (const cv::Vec3f& red : {kAec, kFastRed}) {
    const Json red_cells = SummaryOf("detect", WithChromogen(section, red));
    EXPECT_EQ(At(red_cells, "/stain"), "ihc");
    EXPECT_EQ(At(red_cells, "/chromogen"), "red");
    EXPECT_EQ(At(red_cells, "/held"), Json::array());
    EXPECT_NEAR(Change(red_cells, cells, "/density_per_mm2/immune"), 1, 0.03);
    EXPECT_NEAR(
        Change(SummaryOf("stain", WithChromogen(section, red)), area, "/positive_area_percent"), 1,
        0.1);
  }
}

TEST_F(OtherLabs, ADoubleStainNeedsItsMarkersChromogen) {
  constexpr int kSeam = 600;
  cv::Mat rgb = Section();
  SummaryOf("detect", rgb);
  std::array<double, 2> left_and_right{};
  for (const Cell& cell : ReadCells("cdscore-out/a/cells.csv"))
    left_and_right[cell.centre.x < kSeam ? 0 : 1] += cell.type == CellClass::kImmune ? 1 : 0;
  WithChromogen(rgb.colRange(0, kSeam), kFastRed).copyTo(rgb.colRange(0, kSeam));
  for (const auto& [chromogen, expected] :
       {std::pair("Fast Red", left_and_right[0]), {"DAB", left_and_right[1]}}) {
    const Json summary = SummaryOf("detect", rgb, {"--chromogen", chromogen});
    EXPECT_NEAR(At(summary, "/counts/immune"), expected, 0.05 * expected) << chromogen;
  }
  for (const char* command : {"detect", "stain"})
    EXPECT_THAT(Fails({command, "a.tif", "--force"}), HasSubstr("--chromogen dab or"));
}

TEST_F(OtherLabs, RedInkOnADabSlideIsNoSecondChromogen) {
  cv::Mat rgb = Section();
  cv::Mat inked = rgb({500, 500, 400, 300});
  cv::multiply(inked, cv::Scalar(230, 40, 60) / 255, inked);
  const Json summary = SummaryOf("detect", rgb);
  EXPECT_EQ(At(summary, "/chromogen"), "dab");
  EXPECT_GT(At(summary, "/artefact_areas_mm2/ink"), 0.025);
}

TEST_F(OtherLabs, WithATumorMarkerNoCellIsImmuneAndNoneIsLost) {
  const auto cells = [](const Json& summary) {
    double sum = 0;
    for (const Json& count : summary.at("counts")) sum += count.get<double>();
    return sum;
  };
  const Json cd3 = SummaryOf("detect", Section(), {"--marker", "CD3"});
  const Json ki67 = SummaryOf("detect", Section(), {"--marker", "ki 67"});
  EXPECT_GT(At(cd3, "/counts/immune"), 100);
  EXPECT_EQ(At(ki67, "/counts/immune"), 0);
  EXPECT_EQ(At(ki67, "/held"), Json::array());
  EXPECT_NEAR(cells(ki67) / cells(cd3), 1, 0.02);
}

TEST_F(OtherLabs, BlurTakesItsStainedCellsWithIt) {
  // The field is mostly brown.
  cv::Mat rgb = Section();
  cv::Mat field = rgb({400, 400, 700, 600});
  Random random{0};
  for (int i = 0; i < 1500; ++i)
    cv::circle(field, {random.Below(700), random.Below(600)}, 7, {95, 55, 35}, cv::FILLED);
  EXPECT_EQ(At(SummaryOf("detect", rgb), "/artefact_area_mm2"), 0);
  cv::GaussianBlur(field, field, {}, 5);
  EXPECT_NEAR(At(SummaryOf("detect", rgb), "/artefact_areas_mm2/blur"), Mpp{0.5}.ToMm2(700 * 600),
              0.03);
}

using Held = InFolder;

TEST_F(Held, ASlideWithoutStainIsHeldAndItsReportSaysSoFirst) {
  EXPECT_EQ(At(SummaryOf("detect", Section()), "/held"), Json::array());
  EXPECT_THAT(TextAt(SummaryOf("detect", WithChromogen(Section(), {})), "/held/0"),
              HasSubstr("staining failed"));
  Succeeds({"score", "cdscore-out/a"});
  EXPECT_THAT(ReadText("cdscore-out/a/report.html"),
              testing::ContainsRegex("<main>[[:space:]]*<p class=\"held\">"));
}

TEST_F(Held, StainThatTheCountDoesNotExplainHoldsASlide) {
  cv::Mat rgb = Section();
  Random random{0};
  for (int i = 0; i < 400; ++i) {
    const cv::Point from(300 + random.Below(900), 300 + random.Below(700));
    cv::line(rgb, from, from + cv::Point(200, 60), {120, 70, 30}, 5);
  }
  EXPECT_THAT(TextAt(SummaryOf("detect", rgb), "/held/0"), HasSubstr("stained area would hold"));
}

TEST_F(Held, ACohortPoolsAHeldSlideOnlyOnceItIsAccepted) {
  for (const int seed : {0, 1}) {
    const SimulatedSlide slide = Simulate({{900}, {700}, {0.5}, seed});
    const std::string name = std::to_string(seed);
    WriteTiff(name + ".tif", seed == 0 ? slide.rgb : WithChromogen(slide.rgb, {}), slide.mpp,
              TiffCompression::kJpeg);
    PutRegions(name + ".geojson", {{"Tumor", slide.tumor}});
  }
  const auto put_manifest = [](const std::string& accept) {
    Put("m.csv", "slide,regions,Accept\n0.tif,0.geojson,\n1.tif,1.geojson," + accept + "\n");
  };
  const Arguments merge = {"cohort", "merge", "m.csv", "--min-area-mm2", "0.01"};
  put_manifest("no");
  EXPECT_THAT(Succeeds({"cohort", "run", "m.csv", "--margin-um", "50"}), HasSubstr("1 held"));
  Succeeds(merge);
  const CsvRow slide = ReadCsv("cdscore-out/slides.csv").at(1);
  EXPECT_EQ(slide.at("status"), "held");
  EXPECT_THAT(slide.at("error"), HasSubstr("staining failed"));
  std::vector<CsvRow> patients = ReadCsv("cdscore-out/patients.csv");
  EXPECT_EQ(patients.at(0).at("score"), "50");
  EXPECT_EQ(patients.at(1).at("score") + patients.at(1).at("immune_core_percentile"), "");
  EXPECT_THAT(patients.at(1).at("flags"), testing::StartsWith("held: 1.tif (Next to none of the"));

  put_manifest("Yes");
  Succeeds(merge);
  patients = ReadCsv("cdscore-out/patients.csv");
  EXPECT_EQ(patients.at(0).at("score"), "75");
  EXPECT_EQ(patients.at(1).at("score"), "25");
  EXPECT_THAT(patients.at(1).at("flags"), HasSubstr("accepted: 1.tif"));
  put_manifest("ask first");
  EXPECT_THAT(Cdscore(merge).err, HasSubstr("write yes or no"));
}

using RealOtherLabs = WithRealData;

TEST_F(RealOtherLabs, TintPenAndBorderChangeNothing) {
  const auto detect = [](const std::string& name) {
    Succeeds({"detect", RealData("cases/slides/" + name + ".tif")});
    return ReadRecord("cdscore-out/" + name + "/summary.json");
  };
  const Json plain = detect("plain");
  for (const char* name : {"yellow-glass", "blue-pen", "grey-border"}) {
    const Json changed = detect(name);
    EXPECT_NEAR(Change(changed, plain, "/tissue_area_mm2"), 1, 0.02) << name;
    EXPECT_NEAR(Change(changed, plain, "/counts/immune"), 1, 0.05) << name;
  }
}

TEST_F(RealOtherLabs, BlackDabIsNoPigment) {
  const cv::Mat mosaic = WithBorder(RealMosaic(12, 12), 300, cv::Scalar::all(243));
  const Json brown = SummaryOf("detect", mosaic, {}, {0.24});
  const Json black = SummaryOf("detect", WithChromogen(mosaic, kBlackDab), {}, {0.24});
  EXPECT_NEAR(Change(black, brown, "/tissue_area_mm2"), 1, 0.02);
  EXPECT_NEAR(Change(black, brown, "/density_per_mm2/immune"), 1, 0.2);
}

TEST_F(RealOtherLabs, AWrongResolutionOrNoDabHoldsASlide) {
  const cv::Mat mosaic = RealMosaic(10, 10);
  EXPECT_EQ(At(SummaryOf("detect", mosaic, {}, {0.24}), "/held"), Json::array());
  for (const double mpp : {0.12, 0.48})
    EXPECT_THAT(Dump(At(SummaryOf("detect", mosaic, {}, {mpp}), "/held")), HasSubstr("--mpp"))
        << mpp;
  EXPECT_NE(At(SummaryOf("detect", WithChromogen(mosaic, {}), {}, {0.24}), "/held"), Json::array());
}

TEST_F(RealOtherLabs, NoRealImageWithTCellsIsHeld) {
  for (const std::string set : {"lysto", "nuclick-ihc", "ihc-unlabelled"}) {
    Arguments call = {"detect", "--mpp", "0.24", "--out", set};
    for (const DatasetEntry& entry : ReadDataset(RealData("data/" + set), {}, {}).entries) {
      if (entry.count != 0) call.push_back(entry.image);
    }
    EXPECT_GT(call.size(), 40);
    EXPECT_THAT(Succeeds(call), Not(HasSubstr("Held")));
  }
}

}  // namespace
}  // namespace cdscore
