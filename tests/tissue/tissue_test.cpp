#include <opencv2/imgproc.hpp>

#include "cdscore/core/random.h"
#include "cdscore/dataset/dataset.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/slide/slide_view.h"
#include "cdscore/tissue/artefacts.h"
#include "cdscore/tissue/focus.h"
#include "cdscore/tissue/pieces.h"
#include "cdscore/tissue/tissue_detection.h"
#include "support/slides.h"

namespace cdscore {
namespace {

double TissueMm2(const cv::Mat& rgb, Mpp mpp) {
  return mpp.ToMm2(TissueDetection::Of(Slide(rgb), mpp).tissue.Area());
}

// Shares of the whole image, by artefact.
std::map<Artefact, double> ArtefactShares(const Slide& slide, Mpp mpp) {
  const TissueDetection survey = TissueDetection::Of(slide, mpp);
  cv::Mat found =
      FindArtefacts(survey.overview, survey.tissue, survey.look.stain.value_or(Stain::kIhc));
  BlurDetector focus(survey.overview.raster.extent, mpp);
  const SlideView view(slide, 0.48 / mpp.value, 1.1);
  const std::vector<Tile> tiles = PlanTiles(view, survey.tissue, {});
  ForEachTile(view, tiles,
              [&](size_t i, const cv::Mat& window) { focus.Measure(view, tiles[i], window); });
  found.setTo(static_cast<int>(Artefact::kBlur),
              focus.Blurred(survey.overview.raster) & (found == 0));
  std::map<Artefact, double> shares;
  for (const Artefact artefact :
       {Artefact::kNone, Artefact::kInk, Artefact::kPigment, Artefact::kFold, Artefact::kBlur}) {
    shares[artefact] =
        cv::countNonZero(found == static_cast<int>(artefact)) / static_cast<double>(found.total());
  }
  return shares;
}

using TissueMask = InFolder;

TEST_F(TissueMask, MeasuresAKnownAreaHoweverPaleTheStain) {
  for (const double strength : {1.0, 0.3}) {
    SimulatedSlide slide = Simulate({{2000}, {1500}, {1}});
    slide.rgb.convertTo(slide.rgb, CV_8U, strength, 243 * (1 - strength));
    WriteTiff("a.tif", slide.rgb, slide.mpp, TiffCompression::kJpeg);
    EXPECT_NEAR(TissueDetection::Of(Slide("a.tif"), {}).tissue.Area() / Area(slide.tissue), 1,
                strength < 1 ? 0.03 : 0.01)
        << strength;
  }
}

TEST_F(TissueMask, ClosesCracksAndSmallLumensAndDropsDust) {
  const SimulatedSlide slide = Simulate({{2000}, {1500}, {1}});
  const double clean = TissueMm2(slide.rgb, slide.mpp);
  const cv::Scalar glass = cv::Scalar::all(243);
  cv::line(slide.rgb, {900, 0}, {950, 1500}, glass, 20);
  cv::circle(slide.rgb, {400, 700}, 40, glass, cv::FILLED);
  Random random{0};
  for (int i = 0; i < 40; ++i)
    cv::circle(slide.rgb, {1780 + random.Below(200), random.Below(1000)}, 2 + random.Below(6),
               cv::Scalar::all(90), cv::FILLED);
  cv::line(slide.rgb, {0, 20}, {2000, 25}, cv::Scalar::all(120), 4);
  EXPECT_NEAR(TissueMm2(slide.rgb, slide.mpp), clean, 0.004 * clean);
  cv::circle(slide.rgb, {1300, 700}, 150, glass, cv::FILLED);
  EXPECT_NEAR(clean - TissueMm2(slide.rgb, slide.mpp), std::numbers::pi * 0.15 * 0.15, 0.008);
}

TEST_F(TissueMask, ARegionWithoutGlassIsAllTissue) {
  const cv::Mat region = Simulate({{1600}, {1200}}).rgb({700, 700, 1003, 901});
  EXPECT_NEAR(TissueMm2(region, {0.5}), Mpp{0.5}.ToMm2(1003 * 901), 1e-9);
}

TEST_F(TissueMask, GreyGlassBesideUnscannedWhiteIsNoTissue) {
  cv::Mat rgb(1500, 1500, CV_8UC3);
  cv::RNG(1).fill(rgb, cv::RNG::NORMAL, cv::Scalar(226, 224, 229), cv::Scalar::all(2));
  rgb({0, 0, 1100, 1200}) = kWhite;
  EXPECT_EQ(TissueMm2(rgb, {1}), 0);
}

TEST(Pieces, AreNumberedInReadingOrderWithCrumbsLast) {
  const std::vector<Shape> cores = {Disc({500, 560}, 300), Disc({1500, 450}, 300),
                                    Disc({450, 1500}, 300), Disc({1500, 1450}, 300),
                                    Disc({1000, 100}, 40)};
  Shape all;
  for (const Shape& core : cores) all.insert(all.begin(), core[0]);
  const PieceMap pieces(Mask::Of(all, Raster::Over({{0, 0}, {2000, 2000}}, 4)), {1});
  ASSERT_EQ(pieces.Count(), 5);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(pieces.NumberAt(Bounds(cores[i]).Centre()), i + 1);
}

TEST(Artefacts, EachKindIsFoundWhereItWasPutAndNowhereElse) {
  const cv::Mat clean = Simulate({{1600}, {1200}}).rgb;
  EXPECT_EQ(ArtefactShares(Slide(clean), {0.5})[Artefact::kNone], 1);
  const cv::Rect spot(1000, 900, 700, 600);
  const auto tint = [](const cv::Scalar& colour) {
    return [=](cv::Mat part) { cv::multiply(part, colour / 255, part); };
  };
  for (const auto& [artefact, spoil] :
       std::vector<std::pair<Artefact, std::function<void(cv::Mat)>>>{
           {Artefact::kInk, tint({40, 170, 110})},
           {Artefact::kInk, tint({30, 70, 220})},
           {Artefact::kInk, tint({230, 40, 60})},
           {Artefact::kInk, tint({35, 35, 35})},
           {Artefact::kFold, tint({85, 75, 115})},
           {Artefact::kBlur, [](cv::Mat part) { cv::GaussianBlur(part, part, {}, 5); }}}) {
    const cv::Mat rgb = clean.clone();
    spoil(rgb(spot));
    std::map<Artefact, double> shares = ArtefactShares(Slide(rgb), {0.5});
    const double expected = 1.0 * spot.area() / static_cast<double>(rgb.total());
    EXPECT_NEAR(shares[artefact], expected, 0.3 * expected) << Name(artefact);
    EXPECT_NEAR(1 - shares[Artefact::kNone], expected, 0.3 * expected) << Name(artefact);
  }
}

TEST(Artefacts, ABlurredPenMarkOnGlassLeavesNoTissueBehind) {
  cv::Mat rgb(2000, 2000, CV_8UC3, cv::Scalar::all(243));
  cv::line(rgb, {400, 400}, {1600, 1500}, {30, 130, 90}, 300);
  cv::GaussianBlur(rgb, rgb, {}, 20);
  const TissueDetection survey = TissueDetection::Of(Slide(rgb), Mpp{1});
  const cv::Mat clean = FindArtefacts(survey.overview, survey.tissue, Stain::kIhc) == 0;
  EXPECT_EQ(cv::countNonZero(survey.tissue.pixels & clean), 0);
}

TEST(Artefacts, ASmallFieldOfBlackInkIsNotFluorescence) {
  EXPECT_EQ(ArtefactShares(Slide(cv::Mat(267, 267, CV_8UC3, cv::Scalar(16, 11, 17))),
                           {0.24})[Artefact::kPigment],
            1);
}

using RealTissue = WithRealData;

TEST_F(RealTissue, AMosaicOnGlassHasItsKnownArea) {
  cv::Mat rgb;
  cv::copyMakeBorder(RealMosaic(16, 16), rgb, 700, 700, 700, 700, cv::BORDER_CONSTANT,
                     cv::Scalar::all(243));
  EXPECT_NEAR(TissueMm2(rgb, {0.24}) / Mpp{0.24}.ToMm2(std::pow(16 * 267, 2)), 1, 0.02);
}

TEST_F(RealTissue, TheDensestTCellFieldsAreNoArtefact) {
  int fields = 0;
  int blurred = 0;
  for (const char* set : {"data/lysto", "data/nuclick-ihc", "data/ihc-unlabelled"}) {
    for (const DatasetEntry& entry : ReadDataset(RealData(set), {}, {}).entries) {
      if (entry.count == 0) continue;
      // Each field that is an eighth dark brown is mirrored into a sheet, so that no rule lets it
      // pass merely for being small.
      const Slide patch(entry.image);
      cv::Mat sheet = SlideView(patch, 1, 1.01).Read(patch.Info().bounds);
      const auto brown = std::count_if(
          sheet.begin<cv::Vec3b>(), sheet.end<cv::Vec3b>(),
          [](cv::Vec3b rgb) { return rgb[0] < 150 && rgb[0] > rgb[1] + 12 && rgb[0] > rgb[2]; });
      if (8 * brown < sheet.rows * sheet.cols) continue;
      cv::copyMakeBorder(sheet, sheet, 0, 2 * sheet.rows, 0, 2 * sheet.cols, cv::BORDER_REFLECT);
      std::map<Artefact, double> shares = ArtefactShares(Slide(sheet), {0.24});
      EXPECT_EQ(shares[Artefact::kInk] + shares[Artefact::kPigment] + shares[Artefact::kFold], 0)
          << entry.image;
      // A few of them really are out of focus.
      blurred += shares[Artefact::kBlur] > 0 ? 1 : 0;
      ++fields;
    }
  }
  EXPECT_GT(fields, 40);
  EXPECT_LT(blurred, fields / 5);
}

TEST_F(RealTissue, PigmentAndBlurAreFoundAndSharpLymphoidTissueIsKept) {
  const auto shares = [](const std::string& name) {
    return ArtefactShares(Slide(RealData("data/" + name)), {0.5});
  };
  EXPECT_GT(shares("distractors/anthracosis-he-2.jpg")[Artefact::kPigment], 0.05);
  EXPECT_GT(shares("distractors/cytokeratin-node-3.jpg")[Artefact::kNone], 0.99);
  EXPECT_GT(shares("slides/colon-he.svs")[Artefact::kNone], 0.98);
  std::map<Artefact, double> node = shares("slides/node-cytokeratin.ndpi");
  EXPECT_GT(node[Artefact::kBlur], 0.005);
  EXPECT_GT(node[Artefact::kPigment], 0.002);
  EXPECT_GT(node[Artefact::kNone], 0.85);
}

TEST_F(RealTissue, NoIhcImageIsTakenForHeNorTheReverse) {
  for (const auto& [stain, sets] : std::map<Stain, Arguments>{
           {Stain::kIhc, {"lysto", "nuclick-ihc", "ihc-unlabelled", "tmarker", "bcdata", "shidc"}},
           {Stain::kHe, {"brca-m2c", "consep", "crchisto", "monuseg", "monusac"}}}) {
    int images = 0;
    int recognised = 0;
    for (const std::string& set : sets) {
      for (const DatasetEntry& entry : ReadDataset(RealData("data/" + set), {}, {}).entries) {
        const StainLook look = TissueDetection::Of(Slide(entry.image), entry.mpp).look;
        ++images;
        if (!look.stain) continue;
        ++recognised;
        EXPECT_EQ(look.stain, stain) << entry.image;
        EXPECT_FALSE(stain == Stain::kIhc && look.chromogens.red) << entry.image;
      }
    }
    // The rest are fields of glass or of ink.
    EXPECT_GT(recognised, 0.9 * images);
  }
  for (const char* path :
       {"data/slides/node-cytokeratin.ndpi", "data/distractors/cytokeratin-node-1.jpg",
        "data/distractors/cytokeratin-node-2.jpg", "data/distractors/cytokeratin-node-3.jpg",
        "formats/svs/1065626.svs", "formats/ome-tiff/OS-2-ndpi.ome.tif"}) {
    EXPECT_EQ(TissueDetection::Of(Slide(RealData(path)), Mpp{0.5}).look.stain, Stain::kIhc) << path;
  }
}

}  // namespace
}  // namespace cdscore
