#include <opencv2/imgproc.hpp>

#include "cdscore/core/random.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/tissue/tissue_detection.h"
#include "support/other_labs.h"
#include "support/slides.h"

namespace cdscore {
namespace {

constexpr Mpp kMpp{1};

cv::Mat Section() { return Simulate({{1500}, {1100}, kMpp}).rgb; }
TissueDetection SurveyOf(const cv::Mat& rgb) { return TissueDetection::Of(Slide(rgb), kMpp); }

cv::Vec3b RandomGlass(Random& random) {
  const double lamp = random.Uniform(130, 250);
  const auto colour = [&] { return lamp * random.Uniform(0.82, 1); };
  return cv::Vec3d{colour(), colour(), colour()};
}

// What can be tissue once the artefacts are out.
double CleanArea(const cv::Mat& rgb) {
  const TissueDetection survey = SurveyOf(rgb);
  return survey.WithoutArtefacts(survey.tissue.pixels, {}, true).mask.Area();
}

TEST(Balance, ScalesEveryPixelOfAnyWidthAndNoneBesideIt) {
  Random random{0};
  for (int trial = 0; trial < 50; ++trial) {
    const cv::Vec3b glass = RandomGlass(random);
    cv::Mat rgb(5, 80, CV_8UC3);
    cv::RNG(trial).fill(rgb, cv::RNG::UNIFORM, 0, 256);
    const cv::Rect part(3, 1, 1 + random.Below(70), 3);
    const cv::Mat expected = rgb.clone();
    cv::divide(rgb(part), cv::Scalar(cv::Vec3d(glass)) / kStandardGlass[0], expected(part));
    Balance(rgb(part), glass);
    EXPECT_LE(cv::norm(rgb, expected, cv::NORM_INF), 1);
    EXPECT_LT(MeanDifference(rgb, expected), 0.05);
  }
}

TEST(Glass, IsFoundAtAnyTintAndBrightnessAndInsideAnyBorder) {
  const cv::Mat section = Section();
  const double area = CleanArea(section);
  Random random{1};
  for (int trial = 0; trial < 12; ++trial) {
    const cv::Vec3b glass = RandomGlass(random);
    const std::array borders = {cv::Scalar::all(0), cv::Scalar::all(255), cv::Scalar::all(180),
                                cv::Scalar(cv::Vec3d(RandomGlass(random)))};
    const cv::Mat rgb =
        WithBorder(OnGlassOf(section, glass), 100 + random.Below(700), borders[trial % 4]);
    SCOPED_TRACE(testing::Message() << glass << " inside " << borders[trial % 4]);
    EXPECT_EQ(SurveyOf(rgb).white_point, glass);
    EXPECT_NEAR(CleanArea(rgb) / area, 1, 0.01);
  }
}

TEST(Glass, ARegionWithoutAnyIsBalancedAlikeUnderEveryLamp) {
  const cv::Mat region = Section()({250, 300, 500, 450});
  const TissueDetection plain = SurveyOf(region);
  for (const cv::Vec3b& glass : {cv::Vec3b(243, 243, 216), {214, 228, 243}, {200, 200, 200}}) {
    const TissueDetection tinted = SurveyOf(OnGlassOf(region, glass));
    EXPECT_LT(MeanDifference(tinted.overview.rgb, plain.overview.rgb), 1) << glass;
    EXPECT_EQ(tinted.tissue.Area(), region.total()) << glass;
  }
}

TEST(Glass, PenOfAnyColourBesideTheSectionIsNoTissue) {
  const cv::Mat section = WithBorder(Section(), 400, cv::Scalar::all(243));
  const double area = CleanArea(section);
  for (const cv::Scalar& ink : {cv::Scalar(70, 120, 220),
                                {150, 180, 235},
                                {220, 60, 70},
                                {120, 60, 150},
                                {40, 40, 40},
                                {240, 170, 60}}) {
    cv::Mat rgb = section.clone();
    cv::line(rgb, {150, 100}, {220, 1700}, ink, 180);
    cv::GaussianBlur(rgb.colRange(0, 380), rgb.colRange(0, 380), {}, 8);
    EXPECT_NEAR(CleanArea(rgb) / area, 1, 0.005) << ink;
    EXPECT_FALSE(SurveyOf(rgb).look.chromogens.red) << ink;
  }
}

TEST(Glass, AFeaturelessPoolWithinTheSectionStaysTissue) {
  cv::Mat rgb = Section();
  const double area = CleanArea(rgb);
  cv::circle(rgb, {600, 550}, 150, {215, 200, 220}, cv::FILLED);
  EXPECT_EQ(SurveyOf(rgb).white_point, kStandardGlass);
  EXPECT_NEAR(CleanArea(rgb) / area, 1, 0.002);
}

}  // namespace
}  // namespace cdscore
