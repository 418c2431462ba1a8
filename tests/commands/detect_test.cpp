#include <array>
#include <csignal>

#include "cdscore/annotation/read.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/tiff_file.h"
#include "support/slides.h"

namespace cdscore {
namespace {

using Detect = InFolder;

TEST_F(Detect, WritesConsistentFilesAndItsConfigRepeatsThem) {
  const SimulatedSlide slide = PutSlide("in/my slide é.v2.tif");
  Succeeds({"detect", "in/my slide é.v2.tif", "--marker", "CD8", "--tile-px", "512"});
  const fs::path result = "cdscore-out/my slide é.v2";
  const Json summary = ReadRecord(result / "summary.json");
  const Cells cells = ReadCells(result / "cells.csv");
  const double area = At(summary, "/tissue_area_mm2");
  const auto immune = static_cast<double>(CountByClass(cells)[0]);
  EXPECT_EQ(At(summary, "/counts/immune"), immune);
  EXPECT_NEAR(At(summary, "/density_per_mm2/immune"), immune / area, 1e-9);
  EXPECT_NEAR(area / slide.mpp.ToMm2(Area(slide.tissue)), 1, 0.03);
  EXPECT_NEAR(slide.mpp.ToMm2(Area(ReadFields(result / "tissue.geojson"))), area, 1e-9);
  EXPECT_EQ(Centres(ReadCells(result / "cells.geojson.gz")), Centres(cells));
  EXPECT_EQ(TextAt(summary, "/stain"), "ihc");
  EXPECT_EQ(TextAt(summary, "/model/sha256").size(), 64);
  EXPECT_THAT(ReadText(result / "report.html"), Not(testing::ContainsRegex("(src|href)=\"[^d]")));

  for (const std::string& config :
       {Put("config.json", Dump(summary.at("config"))), (result / "summary.json").string()}) {
    Succeeds({"detect", "--config", config, "--out", "again"});
    EXPECT_EQ(ReadText("again/my slide é.v2/summary.json"), ReadText(result / "summary.json"));
  }
}

TEST_F(Detect, AResolutionIsNeverGuessed) {
  const cv::Mat rgb = Simulate({{300}, {200}}).rgb;
  EXPECT_THAT(Fails({"detect", PutPng("a.png", rgb)}), HasSubstr("--mpp"));
  WriteTiff("b.tif", rgb, {25'400.0 / 72}, TiffCompression::kLossless);
  EXPECT_THAT(Fails({"detect", "b.tif"}), AllOf(HasSubstr("352.7"), HasSubstr("--mpp")));
  Succeeds({"detect", "a.png", "b.tif", "--mpp", "0.5"});
  EXPECT_EQ(ReadText("cdscore-out/a/cells.csv"), ReadText("cdscore-out/b/cells.csv"));
}

TEST_F(Detect, BareGlassGivesNullDensitiesAndAWarning) {
  EXPECT_THAT(
      Cdscore({"detect", PutPng("glass.png", cv::Mat(900, 700, CV_8UC3, cv::Scalar::all(240))),
               "--mpp", "0.5"})
          .err,
      HasSubstr("No tissue"));
  const Json summary = ReadRecord("cdscore-out/glass/summary.json");
  EXPECT_TRUE(summary.at("density_per_mm2").at("immune").is_null());
  EXPECT_EQ(At(summary, "/tissue_area_mm2"), 0);
  Succeeds({"score", "cdscore-out/glass"});
}

TEST_F(Detect, WeakStainingIsWarnedOf) {
  cv::Mat pale;
  Simulate({{900}, {700}}).rgb.convertTo(pale, CV_8U, 0.25, 243 * 0.75);
  EXPECT_THAT(Cdscore({"detect", PutPng("pale.png", pale), "--mpp", "0.5"}).err,
              HasSubstr("is weak"));
}

TEST_F(Detect, OneBadSlideDoesNotStopTheOthersAndNamesakesShareNoFolder) {
  PutSlide("bad.tif");
  CorruptTile("bad.tif", {700, 600});
  PutSlide("x/a.tif", 400, 1);
  PutSlide("y/a.tif", 600, 2);
  const Finished run = Cdscore({"detect", "bad.tif", "missing.svs", "x/a.tif", "y/a.tif"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, AllOf(HasSubstr("bad.tif: is damaged near x=512, y=512"),
                             HasSubstr("missing.svs"), HasSubstr("y/a.tif: has the same name")));
  EXPECT_EQ(NumberIn("cdscore-out/a/summary.json", "/width_px"), 800);
  EXPECT_FALSE(fs::exists("cdscore-out/bad"));
  EXPECT_THAT(Fails({"detect", "y/a.tif"}), HasSubstr("--force"));
  Succeeds({"detect", "y/a.tif", "--force"});
  EXPECT_EQ(NumberIn("cdscore-out/a/summary.json", "/width_px"), 1200);
}

TEST_F(Detect, ATileThatIsMissingUnderTissueIsAnError) {
  PutSlide("a.tif", 1400);
  const TiffImage image = TiffFile("a.tif").Images()[0];
  // Zero the byte count of a tile in the middle, as a sparse file would have it.
  std::string bytes = ReadBytes("a.tif");
  const size_t tile = 4 * 11 + 4;
  const std::array<uint32_t, 2> counts = {static_cast<uint32_t>(image.byte_counts[tile]),
                                          static_cast<uint32_t>(image.byte_counts[tile + 1])};
  bytes.replace(
      bytes.find(std::string_view(reinterpret_cast<const char*>(counts.data()), sizeof(counts))), 4,
      4, '\0');
  EXPECT_THAT(Fails({"detect", Put("a.tif", bytes)}), HasSubstr("image data is missing"));
}

TEST_F(Detect, AFullDiskOrASignalLeavesTheEarlierResultAsItWas) {
  PutSlide("a.tif", 400);
  Succeeds({"detect", "a.tif"});
  const std::vector<std::string> files = Tree("cdscore-out");
  const std::string cells = ReadText("cdscore-out/a/cells.csv");
  PutSlide("a.tif", 2400);

  const Finished full = Process({"bash", "-c", "ulimit -f 100 && exec \"$0\" detect a.tif --force",
                                 CDSCORE_EXECUTABLE})
                            .Wait();
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot be written"));
  EXPECT_EQ(Tree("cdscore-out"), files);
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const Process run =
        Start({"detect", "a.tif", "--force", "--precision", "float32", "--threads", "1"});
    WaitUntil([&] { return Tree("cdscore-out").size() >= files.size() + 3; });
    kill(run.Id(), signal);
    EXPECT_EQ(run.Wait().status, signal == SIGKILL ? 128 + SIGKILL : 1);
    EXPECT_EQ(ReadText("cdscore-out/a/cells.csv"), cells);
    EXPECT_EQ(Tree("cdscore-out") == files, signal != SIGKILL);
  }
  Succeeds({"detect", "a.tif", "--force"});
  EXPECT_EQ(Tree("cdscore-out"), files);
}

TEST_F(Detect, InfoDescribesSlidesAndModels) {
  PutSlide("a.tif", 400);
  const Json info = Json::parse(Succeeds({"info", "a.tif", "ihc", "--json"}));
  EXPECT_EQ(At(info, "/0/mpp"), 0.5);
  EXPECT_EQ(At(info, "/0/stain"), "ihc");
  EXPECT_EQ(At(info, "/1/architecture"), "compact-ihc");
  EXPECT_THAT(Succeeds({"info", "ihc"}),
              AllOf(HasSubstr("Zenodo"), HasSubstr("normal epithelium")));
  EXPECT_THAT(Fails({"info", Put("a.safetensors", "junk")}), HasSubstr("not a usable model"));
}

using RealDetect = WithRealData;

TEST_F(RealDetect, FluorescenceIsRefusedAndHeNeverMeetsTheIhcModel) {
  EXPECT_THAT(Fails({"detect", RealData("formats/ndpi/test3-DAPI-2-(387).ndpi")}),
              HasSubstr("fluorescence"));
  const std::string he = RealData("formats/svs/CMU-1-Small-Region.svs");
  EXPECT_THAT(Fails({"detect", he, "--model", "ihc"}), HasSubstr("looks like H&E"));
  EXPECT_THAT(Fails({"detect", he, "--marker", "CD3"}), HasSubstr("means IHC"));
  Succeeds({"detect", he});
  const Json summary = ReadRecord("cdscore-out/CMU-1-Small-Region/summary.json");
  EXPECT_EQ(TextAt(summary, "/stain"), "he");
  EXPECT_EQ(TextAt(summary, "/model/name"), "he");
}

}  // namespace
}  // namespace cdscore
