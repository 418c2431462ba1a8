#include <opencv2/imgproc.hpp>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/slide/decoder.h"
#include "cdscore/slide/many_slides.h"
#include "cdscore/slide/slide.h"
#include "cdscore/slide/slide_paths.h"
#include "cdscore/slide/slide_view.h"
#include "cdscore/slide/tiff_file.h"
#include "support/slides.h"
#include "support/support.h"
#include "support/tiffs.h"

namespace cdscore {
namespace {

const std::string kHalfMicron = "PhysicalSizeX='0.5' PhysicalSizeY='0.5' ";
const std::string kRgb = "<Channel SamplesPerPixel='3'/>";

class StoredImages : public InFolder {
 protected:
  // How far the slide is from the scan.
  double Deviation(const Slide& slide, double downsample = 1) const {
    const SlideView view(slide, downsample, 1.001);
    cv::Mat expected;
    cv::resize(scan, expected, {}, 1 / downsample, 1 / downsample, cv::INTER_AREA);
    return MeanDifference(view.Read(view.Bounds()), expected);
  }

  std::string Described(const std::string& attributes, const std::string& content) const {
    return OmeXml(OmeImageXml("", scan.size(), kHalfMicron + attributes, content));
  }

  cv::Mat scan = Simulate({{200}, {152}}).rgb;
  cv::Mat label{100, 100, CV_8UC3, cv::Scalar(255, 0, 255)};
};

TEST_F(StoredImages, EveryLayoutOfColoursGivesTheSamePixels) {
  std::vector<cv::Mat> colours;
  cv::split(scan, colours);
  for (const int tile : {0, 64}) {
    EXPECT_EQ(
        Deviation(Slide(PutTiff("a.tif", {{scan, Described("", kRgb), tile, /*planar=*/true}}))),
        0);
    const std::string reversed =
        "<Channel Name='Blue'/><Channel Color='16711935'/><Channel Color='-16776961'/><TiffData/>";
    EXPECT_EQ(Deviation(Slide(PutTiff("a.tif", {{colours[2], Described("", reversed), tile},
                                                {colours[1], "", tile},
                                                {colours[0], "", tile}}))),
              0);
    for (const int bits : {10, 12, 15, 16}) {
      cv::Mat deep;
      scan.convertTo(deep, CV_16U, ((1 << bits) - 1) / 255.0);
      for (const int stated : {bits, 16})
        EXPECT_EQ(
            Deviation(Slide(PutTiff(
                "a.tif", {{deep, Described(Format("SignificantBits='{}'", stated), kRgb), tile}}))),
            0)
            << bits;
    }
  }
}

TEST_F(StoredImages, AScanMayLieInSeveralFilesAndSaysWhichIsMissing) {
  std::string places;
  for (int i = 0; i < 3; ++i)
    places += Format(
        "<TiffData FirstC='{0}' IFD='0'><UUID FileName='c{0}.tif'>id{0}</UUID></TiffData>", i);
  Put("set.companion.ome", Described("", places));
  std::vector<cv::Mat> colours;
  cv::split(scan, colours);
  for (int i = 0; i < 3; ++i)
    PutTiff(Format("c{}.tif", i),
            {{colours[i],
              OmeXml("<BinaryOnly MetadataFile='set.companion.ome'/>", Format("id{}", i))}});
  fs::rename("c1.tif", "renamed.tif");
  EXPECT_EQ(Deviation(Slide("renamed.tif")), 0);
  EXPECT_THAT(ErrorOf([] { Slide("c0.tif"); }), HasSubstr("'c1.tif'; put that beside it"));
}

TEST_F(StoredImages, TheSharpestPlaneIsRead) {
  cv::Mat blurred;
  cv::GaussianBlur(scan, blurred, {}, 1.5);
  for (int sharp = 0; sharp < 3; ++sharp) {
    for (const std::string& description :
         {Described("SizeZ='3'", kRgb + "<TiffData/>"), std::string("ImageJ=1.54\nslices=3\n")}) {
      std::vector<TiffPage> pages(3, {blurred});
      pages[sharp].pixels = scan;
      pages[0].description = description;
      const Slide slide(PutTiff("a.tif", pages));
      EXPECT_EQ(slide.Info().plane, sharp + 1);
      EXPECT_EQ(Deviation(slide), 0);
    }
  }
}

TEST_F(StoredImages, ALabelIsKnownByItsNameOrByItsLackOfAResolution) {
  for (const auto& [name, attributes] : std::vector<std::pair<std::string, std::string>>{
           {"Label", kHalfMicron},
           {"a.vsi - macro image", kHalfMicron},
           {"a.czi #2", ""},
           {"", "PhysicalSizeX='20' PhysicalSizeY='20'"}}) {
    const std::string xml = OmeXml(OmeImageXml(name, label.size(), attributes, kRgb) +
                                   OmeImageXml("Macrophages", scan.size(), kHalfMicron, kRgb));
    EXPECT_EQ(Deviation(Slide(PutTiff("a.tif", {{label, xml}, {scan}}))), 0) << name;
  }
  EXPECT_EQ(Deviation(Slide(PutTiff("a.tif", {{label, "", 0}, {scan}}))), 0);
  PutTiff("a.tif", {{label, OmeXml(OmeImageXml("label", label.size(), "", kRgb))}});
  EXPECT_THAT(Fails({"detect", "a.tif", "--mpp", "0.5"}), HasSubstr("only a label"));
}

TEST_F(StoredImages, ALabelOfTheScansShapeIsNoLevelOfIt) {
  cv::resize(label, label, scan.size() / 4);
  const Slide slide(PutTiff(
      "a.svs", {{scan, "Aperio\n|MPP = 0,5"},
                {.pixels = label, .description = "Aperio\nlabel 100x76", .reduced = true}}));
  EXPECT_LT(Deviation(slide, 4), 0.5);
  EXPECT_EQ(slide.PlausibleMpp(), Mpp{0.5});
  EXPECT_THAT(Succeeds({"info", "a.svs"}), HasSubstr("label, 100 x 76 px"));
}

TEST_F(StoredImages, OneOfSeveralScenesIsPickedAndACohortTakesEach) {
  const cv::Mat other = Simulate({{300}, {200}, {0.5}, 1}).rgb;
  PutTiff("a.tif", {{other, OmeXml(OmeImageXml("Left", other.size(), kHalfMicron, kRgb) +
                                   OmeImageXml("Right", scan.size(), kHalfMicron, kRgb))},
                    {scan}});
  EXPECT_THAT(Fails({"detect", "a.tif"}),
              AllOf(HasSubstr("1 'Left'"), HasSubstr("2 'Right'"), HasSubstr("--scene")));
  EXPECT_EQ(Deviation(Slide("a.tif", 2)), 0);
  Succeeds({"detect", "a.tif", "--scene", "1"});
  EXPECT_THAT(Fails({"detect", "a.tif", "--scene", "2"}), HasSubstr("--force"));
  Put("m.csv", "slide,scene,marker\na.tif,1,CD3\na.tif,2,CD3\n");
  Succeeds({"cohort", "run", "m.csv", "--out", "study"});
  EXPECT_THAT(Succeeds({"cohort", "merge", "m.csv", "--out", "study"}), HasSubstr("1 patients"));
  EXPECT_EQ(
      NumberIn(fs::path("study") / ReadCsv("study/slides.csv").at(1).at("folder") / "summary.json",
               "/width_px"),
      scan.cols);
}

TEST_F(StoredImages, AnEmptyCoarseTileIsMadeFromTheFinerLevel) {
  cv::Mat coarse;
  cv::resize(scan, coarse, scan.size() / 4, 0, 0, cv::INTER_AREA);
  EXPECT_LT(
      Deviation(Slide(PutTiff(
                    "a.tif", {{scan}, {.pixels = coarse, .reduced = true, .empty_tiles = {0, 3}}})),
                4),
      0.1);
}

TEST_F(StoredImages, TilesThatAreFlatOrLostWithinTissueFailTheSlide) {
  scan = Simulate({{1000}, {760}}).rgb;
  cv::Mat coarse;
  cv::resize(scan, coarse, scan.size() / 4, 0, 0, cv::INTER_AREA);
  const TiffPage overview{.pixels = coarse, .reduced = true};
  const char* aperio = "Aperio\n|MPP = 0.5";
  PutTiff(
      "lost.svs",
      {{.pixels = scan, .description = aperio, .tile = 256, .empty_tiles = {2 * 8 + 3}}, overview});
  EXPECT_THAT(Fails({"detect", "lost.svs"}), HasSubstr("damaged near x=8"));
  const cv::Rect tile(768, 512, 256, 256);
  for (const cv::Scalar& colour :
       {cv::Scalar::all(0), cv::Scalar::all(128), cv::Scalar(0, 135, 0), cv::mean(scan(tile))}) {
    const cv::Mat flat = scan.clone();
    flat(tile) = colour;
    EXPECT_THAT(Fails({"detect", PutTiff("flat.svs", {{flat, aperio}, overview})}),
                HasSubstr("damaged near x="))
        << colour;
  }
}

TEST_F(StoredImages, WhatIsNotDamageIsNotCalledSo) {
  const std::string vsi = Fails({"detect", PutTiff("a.vsi", {{scan}}), "--mpp", "0.5"});
  EXPECT_THAT(vsi, AllOf(HasSubstr("Olympus VSI"), HasSubstr("bfconvert")));
  const std::string lzw("\x03\x01\x03\0\x01\0\0\0\x05\0", 10);
  const std::string jpeg_xl = Fails(
      {"detect", Put("b.tif", ReplaceAll(ReadBytes("a.vsi"), lzw, lzw.substr(0, 8) + "\x52\xc3"))});
  EXPECT_THAT(jpeg_xl, AllOf(HasSubstr("JPEG XL"), Not(HasSubstr("damaged"))));
  EXPECT_THAT(DamagedAt("a", {}, "Couldn't open a: Too many open files").what(),
              AllOf(HasSubstr("ulimit"), Not(HasSubstr("damaged"))));
  EXPECT_THAT(FailureOf("a", [] { cv::Mat(1 << 24, 1 << 24, CV_8U).release(); }),
              HasSubstr("out of memory"));
}

// The least that OpenSlide takes for a BIF whose second tile lies to the left of its first.
TEST_F(StoredImages, AVentanaSlideThatRunsLeftwardsIsNamed) {
  const std::string scanner = "<iScan Magnification='20' ScanRes='0.5'/>";
  const std::string joints =
      "<EncodeInfo><SlideStitchInfo><ImageInfo AOIScanned='1' Width='64' Height='64' NumRows='1' "
      "NumCols='2' Pos-X='0' Pos-Y='0'>"
      "<TileJointInfo Direction='LEFT' Tile1='1' Tile2='2' OverlapX='0' OverlapY='0' "
      "Confidence='100'/></ImageInfo></SlideStitchInfo>"
      "<AoiOrigin><AOI0 OriginX='0' OriginY='0'/></AoiOrigin></EncodeInfo>";
  PutTiff("a.bif", {{.pixels = label, .description = "Label Image", .xmp = scanner},
                    {.pixels = scan({0, 0, 128, 64}),
                     .description = "level=0 mag=20 quality=90",
                     .xmp = joints}});
  EXPECT_THAT(Fails({"detect", "a.bif"}), AllOf(HasSubstr("DP 200"), Not(HasSubstr("damaged"))));
}

using SlideCases = WithRealData;

TEST_F(SlideCases, EachGivesTheCellsOfThePlainFile) {
  Arguments call = {"detect"};
  for (const fs::path& slide : SlidesIn(RealData("cases/slides"))) {
    if (!std::set<std::string>{"flat-tiles.svs", "jpeg-xr.ndpi", "two-scenes.ome.tif"}.contains(
            slide.filename()))
      call.push_back(slide);
  }
  ASSERT_GE(call.size(), 21);
  Succeeds(call);
  for (const std::string& slide : call | std::views::drop(1)) {
    for (const char* figure : {"/counts/immune", "/tissue_area_mm2"}) {
      const double plain = NumberIn("cdscore-out/plain/summary.json", figure);
      EXPECT_NEAR(NumberIn(fs::path("cdscore-out") / BaseName(slide) / "summary.json", figure),
                  plain, 0.04 * plain)
          << slide;
    }
  }
}

TEST_F(SlideCases, TheOthersSayWhyNot) {
  for (const auto& [name, cause] : {std::pair("flat-tiles.svs", "damaged near x=1"),
                                    {"jpeg-xr.ndpi", "JPEG XR"},
                                    {"two-scenes.ome.tif", "--scene"}})
    EXPECT_THAT(Fails({"detect", RealData("cases/slides") / name}), HasSubstr(cause));
}

TEST_F(SlideCases, ADicomSeriesIsOneSlideOfACohort) {
  const fs::path series = RealData("cases/slides/dicom-series");
  EXPECT_THAT(Succeeds({"cohort", "run", series}), HasSubstr("1 done"));
  Put("m.csv", Format("slide\n{0}/level-0.dcm\n{0}/level-1.dcm\n", series.string()));
  EXPECT_THAT(Cdscore({"cohort", "run", "m.csv", "--out", "listed"}).err,
              HasSubstr("duplicate of line 2"));
  Put("m.csv", Format("slide\n{}/\n", series.string()));
  Succeeds({"cohort", "run", "m.csv", "--out", "listed"});
  EXPECT_THAT(Succeeds({"cohort", "status", "m.csv", "--out", "listed"}), HasSubstr("1 done"));
}

// Every output is made from a slide's levels, so none may depend on the bytes of its other images.
TEST_F(SlideCases, NoLevelDependsOnALabelOrAMacroImage) {
  const auto levels_of = [](const fs::path& path) {
    const Slide slide(path);
    std::vector<cv::Scalar> sums;
    for (int i = 0; const Level& level : slide.Pixels().Levels()) {
      const cv::Mat rgb(std::min(level.size.height, 1500), std::min(level.size.width, 1500),
                        CV_8UC3);
      slide.Pixels().Read(i++, {{}, rgb.size()}, rgb);
      sums.push_back(cv::sum(rgb));
    }
    return sums;
  };
  int checked = 0;
  for (const char* folder : {"formats/svs", "formats/ndpi", "data/slides", "cases/slides"}) {
    for (const fs::path& path : SlidesIn(RealData(folder))) {
      if (fs::is_directory(path) || path.filename() == "jpeg-xr.ndpi") continue;
      const std::vector<StoredImage> images = Slide(path, 1).Info().images;
      std::string bytes = ReadBytes(path);
      int wiped = 0;
      for (const TiffImage& stored : TiffFile(path).Images()) {
        const auto is_private = [&](const StoredImage& image) {
          return image.size == stored.size &&
                 (image.role == StoredImage::kLabel || image.role == StoredImage::kMacro);
        };
        if (std::ranges::none_of(images, is_private)) continue;
        // OpenSlide reads their JPEG headers for their size.
        for (size_t i = 0; i < stored.offsets.size(); ++i)
          std::fill_n(&bytes[stored.offsets[i] + stored.byte_counts[i] / 2],
                      stored.byte_counts[i] / 2, '\0');
        ++wiped;
      }
      if (wiped == 0) continue;
      EXPECT_EQ(levels_of(Put(path.filename(), bytes)), levels_of(path)) << path;
      ++checked;
    }
  }
  EXPECT_GE(checked, 4);
}

}  // namespace
}  // namespace cdscore
