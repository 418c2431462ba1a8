#include <algorithm>

#include "cdscore/core/random.h"
#include "cdscore/stain/entropy.h"
#include "cdscore/stain/macenko.h"
#include "cdscore/stain/pixel_labels.h"
#include "support/slides.h"

namespace cdscore {
namespace {

TEST(Deconvolution, EqualsScikitImage) {
  // rgb2hed of scikit-image 0.26.0.
  const std::vector<std::pair<cv::Vec3b, double>> expected = {
      {{120, 70, 30}, 0.2007309}, {{60, 70, 160}, 0},        {{240, 240, 240}, 0.0038701},
      {{0, 0, 0}, 0.8819505},     {{35, 20, 15}, 0.2177941}, {{200, 150, 110}, 0.0807808}};
  for (const auto& [pixel, dab] : expected)
    EXPECT_NEAR(std::max(DabChannel().Of(pixel), 0.F), dab, 1e-6) << pixel;
}

TEST(Kapur, MaximisesTheSumOfBothEntropies) {
  for (int seed = 0; seed < 50; ++seed) {
    Random random{seed};
    std::vector<double> histogram(3 + seed);
    for (double& count : histogram) count = 1 + std::floor(random.LogUniform(1, 500));
    const auto entropy = [](std::span<const double> counts) {
      double total = 0;
      double sum = 0;
      for (const double count : counts) total += count;
      for (const double count : counts) sum -= count / total * std::log(count / total);
      return sum;
    };
    const auto merit = [&](size_t last) {
      return entropy(std::span(histogram).first(last + 1)) +
             entropy(std::span(histogram).subspan(last + 1));
    };
    for (size_t last = 0; last + 1 < histogram.size(); ++last)
      EXPECT_GE(merit(KapurThreshold(histogram)), merit(last) - 1e-9);
  }
}

TEST(EntropyRule, NeitherAnAllBlueNorAnAllBrownClusterIsSplit) {
  for (const auto& [dark, label] :
       {std::pair(cv::Vec3b(60, 70, 150), kNegativePixel), {{80, 45, 20}, kPositivePixel}}) {
    Random random{1};
    std::vector<cv::Vec3b> pixels;
    for (int i = 0; i < 900; ++i) {
      const cv::Vec3b base = i < 300   ? dark
                             : i < 600 ? cv::Vec3b(160, 170, 205)
                                       : cv::Vec3b(235, 235, 235);
      pixels.push_back(base + cv::Vec3b(random.Below(15), random.Below(15), random.Below(15)));
    }
    const cv::Mat labels = EntropyRule(pixels).Label(cv::Mat(pixels));
    EXPECT_EQ(cv::countNonZero(labels.rowRange(0, 300) == label), 300);
    EXPECT_EQ(cv::countNonZero(labels.rowRange(300, 600) == kNegativePixel), 300);
    EXPECT_EQ(cv::countNonZero(labels.rowRange(600, 900) == kBackgroundPixel), 300);
  }
}

TEST(Macenko, EqualsAnImplementationOnScikitLearnAndNumPy) {
  cv::Mat_<cv::Vec3b> rgb(60, 80);
  for (int i = 0; i < 60 * 80; ++i) {
    const int light = (i % 80 * 2 + i / 80) % 150;
    const int pink = (i / 80 * 7 + i % 80) % 30;
    rgb(i) = cv::Vec3b(60 + light + pink, 40 + light - pink, 130 + light / 2 - pink / 2);
  }
  const cv::Vec3b white = cv::Vec3b::all(255);
  const StainBasis own = EstimateStains(rgb, white).value_or(StainBasis());
  EXPECT_LT(cv::norm(own.haematoxylin - cv::Vec3f(0.6057F, 0.7672F, 0.211F)), 2e-3);
  EXPECT_LT(cv::norm(own.eosin - cv::Vec3f(0.2888F, 0.9319F, 0.2195F)), 2e-3);
  EXPECT_LT(cv::norm(own.strengths - cv::Vec2f(2.0665F, 2.1863F)), 0.02);
  const cv::Mat_<cv::Vec3b> normalised = Normalised(rgb, white, own);
  EXPECT_LT(cv::norm(cv::Vec3d(normalised(7, 11)) - cv::Vec3d(124.5, 102.1, 152.2)), 1.5);
  EXPECT_LT(cv::norm(cv::Vec3d(normalised(40, 63)) - cv::Vec3d(135.8, 95.6, 141.6)), 1.5);
  EXPECT_FALSE(EstimateStains(cv::Mat(50, 50, CV_8UC3, cv::Scalar(120, 60, 150)), white));
}

}  // namespace

}  // namespace cdscore
