#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "cdscore/dataset/augment.h"
#include "cdscore/dataset/restain.h"
#include "cdscore/dataset/stained_nuclei.h"
#include "cdscore/image/mask.h"
#include "cdscore/stain/optical_density.h"
#include "support/support.h"

namespace cdscore {
namespace {

constexpr int kSpacing = 32;

// Blue nuclei on pink, of each class in turn.
Sample HeSample(int side) {
  Sample sample{cv::Mat(side, side, CV_8UC3, cv::Scalar(230, 170, 205))};
  for (int y = kSpacing / 2; y < side; y += kSpacing) {
    for (int x = kSpacing / 2; x < side; x += kSpacing) {
      cv::circle(sample.rgb, {x, y}, 5, {70, 50, 140}, cv::FILLED);
      sample.labels.push_back(
          {.centre = {x + 0.5, y + 0.5},
           .allowed = Label::Only(kBuiltInClasses.at(sample.labels.size() % 3))});
    }
  }
  return sample;
}

cv::Rect Around(Point centre, int reach) {
  return {cvFloor(centre.x) - reach, cvFloor(centre.y) - reach, 2 * reach + 1, 2 * reach + 1};
}

TEST(Restain, StainedLabelsAreTheBrownCellsAndTumorKeepsItsLineage) {
  const Sample he = HeSample(128);
  const cv::Matx33f unmixing = MixingMatrix(kHaematoxylin, kDab).inv();
  std::array<double, 2> dab{};
  std::array<int, 2> cells{};
  double large_dab = 0;
  int large_cells = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Random random{seed};
    std::vector<Label> labels = he.labels;
    const cv::Mat density = RestainAsIhc(ToOpticalDensity(he.rgb), labels, random);
    for (const Label& label : labels) {
      const auto original = std::ranges::find(he.labels, label.centre, &Label::centre);
      if (original == he.labels.end()) continue;  // of a painted sheet
      const bool is_large_and_stained = label.allowed[kStainedEpithelial];
      if (is_large_and_stained) {
        large_dab +=
            (unmixing * cv::Vec3f(cv::Vec3d(cv::mean(density(Around(label.centre, 14))).val)))[1];
        ++large_cells;
        continue;
      }
      EXPECT_EQ(label.IsOnly(CellClass::kTumor), original->IsOnly(CellClass::kTumor));
      const cv::Vec3f mean = cv::Vec3d(cv::mean(density(Around(label.centre, 7))).val);
      const int is_immune = label.IsOnly(CellClass::kImmune) ? 1 : 0;
      dab[is_immune] += (unmixing * mean)[1];
      ++cells[is_immune];
    }
  }
  ASSERT_GT(large_cells, 20);
  EXPECT_GT(large_dab / large_cells, 0.4);
  ASSERT_GT(cells[1], 100);
  EXPECT_GT(dab[1] / cells[1], 0.6);
  EXPECT_LT(dab[0] / cells[0], 0.15);
}

TEST(Restain, NucleiThatTurnBrownBecomeImmuneAndTumorNeverDoes) {
  const cv::Matx33f unmixing = MixingMatrix(kHaematoxylin, kDab).inv();
  int brown = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Random random{seed};
    cv::Mat density(40, 400, CV_32FC3, cv::Scalar(cv::Vec3d(kHaematoxylin) * 0.5));
    std::vector<Label> labels(10);
    for (int i = 0; i < 10; ++i)
      labels[i] = {.centre = {40.0 * i + 20, 20},
                   .allowed = Label::Only(i == 0 ? CellClass::kTumor : CellClass::kOther)};
    PaintBrownNuclei(density, labels, random);
    EXPECT_TRUE(labels[0].IsOnly(CellClass::kTumor));
    for (const Label& label : labels) {
      const bool is_brown =
          (unmixing * density.at<cv::Vec3f>(20, cvRound(label.centre.x)))[1] > 0.2;
      EXPECT_EQ(is_brown, label.IsOnly(CellClass::kImmune));
      brown += is_brown ? 1 : 0;
    }
  }
  EXPECT_GT(brown, 10);
}

TEST(Twins, ShareTheSameCellsAndKeepEachLabelOnItsNucleus) {
  const Sample source = HeSample(512);
  int labels = 0;
  int on_nuclei = 0;
  std::array<int, 2> shared{};
  for (int seed = 0; seed < 60; ++seed) {
    Random random{seed};
    for (int twin = 0; const Sample& crop : RandomTwins(source, {128, Stain::kHe}, random)) {
      for (const Label& label : crop.labels) {
        if (!Box{{16, 16}, {112, 112}}.Contains(label.centre)) continue;
        const double nucleus = cv::mean(crop.rgb(Around(label.centre, 1)))[0];
        ++labels;
        on_nuclei += nucleus < 0.8 * cv::mean(crop.rgb(Around(label.centre, 15)))[0] ? 1 : 0;
      }
      const Mask in_twin{Raster::Over({{0, 0}, {128, 128}}, 1), crop.in_twin};
      shared[twin++] += static_cast<int>(std::ranges::count_if(
          crop.labels, [&](const Label& label) { return in_twin.Contains(label.centre); }));
    }
    EXPECT_NEAR(shared[0], shared[1], 6) << seed;
    shared = {};
  }
  // Dirt hides a few.
  EXPECT_GT(on_nuclei, 0.95 * labels);
}

TEST(StainedNuclei, TheirDabSaysWhetherTheyAreStainedAndTheLabelTheirLineage) {
  Sample sample{cv::Mat(20, 80, CV_8UC3, cv::Scalar(120, 140, 200))};
  sample.rgb.colRange(0, 40) = cv::Scalar(110, 60, 30);
  sample.labels = {{.centre = {10, 10}, .allowed = Label::Only(CellClass::kTumor)},
                   {.centre = {30, 10}, .allowed = kAnyState},
                   {.centre = {50, 10}, .allowed = Label::Only(CellClass::kTumor)},
                   {.centre = {70, 10}, .allowed = kAnyState}};
  LabelStainedNuclei(sample);
  CellStates stained{};
  stained[kStainedEpithelial] = true;
  EXPECT_EQ(sample.labels[0].allowed, stained);
  stained[Index(CellClass::kImmune)] = true;
  EXPECT_EQ(sample.labels[1].allowed, stained);
  EXPECT_EQ(sample.labels[2].allowed, Label::Only(CellClass::kTumor));
  EXPECT_EQ(sample.labels[3].allowed, kUnstainedStates);
}

}  // namespace
}  // namespace cdscore
