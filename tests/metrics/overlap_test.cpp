#include "cdscore/metrics/overlap.h"
#include "cdscore/metrics/binary.h"
#include "cdscore/metrics/bootstrap.h"
#include "support/support.h"

namespace cdscore {
namespace {

TEST(ObjectDice, WeighsEachObjectByAreaOnBothSides) {
  cv::Mat truth = cv::Mat::zeros(20, 40, CV_8U);
  cv::Mat found = truth.clone();
  truth({0, 0, 4, 4}) = 255;  // these two are found as one
  truth({6, 0, 2, 4}) = 255;
  truth({20, 10, 2, 2}) = 255;  // missed
  found({0, 0, 8, 4}) = 255;
  found({30, 10, 4, 2}) = 255;  // false
  const Overlap overlap = Overlap::Of(truth, found);
  EXPECT_NEAR(overlap.ObjectDice().value_or(0),
              ((16 * 32 / 48.0 + 8 * 16 / 40.0) / 28 + 32 * 32 / 48.0 / 40) / 2, 1e-12);
  EXPECT_NEAR(overlap.PixelDice().value_or(0), 2 * 24 / 68.0, 1e-12);
  EXPECT_EQ(Overlap::Of(truth, truth).ObjectDice(), 1);
  EXPECT_EQ(Overlap::Of(truth, truth * 0).ObjectDice(), 0);
  EXPECT_FALSE(Overlap::Of(truth * 0, truth * 0).ObjectDice());
}

TEST(Bootstrap, TheAucAndItsIntervalEqualScikitLearnsAndSciPys) {
  const NamedFigures figures = WithIntervals(120, [](std::span<const int> drawn) {
    std::vector<ScoredCase> cases;
    for (const int i : drawn)
      cases.push_back({i * 37 % 50 / 50.0 + (i % 3 == 0 ? 0.35 : 0), i % 3 == 0});
    return NamedFigures{{"auc", AreaUnderRoc(cases)}};
  });
  EXPECT_NEAR(ValueOf(figures, "auc").value_or(0), 0.7884375, 1e-9);
  // SciPy draws other samples.
  EXPECT_NEAR(figures[0].interval.value_or(Interval()).low, 0.700, 0.01);
  EXPECT_NEAR(figures[0].interval.value_or(Interval()).high, 0.867, 0.01);
  EXPECT_EQ(AreaUnderRoc({{0.5, true}, {0.5, false}}), 0.5);
}

}  // namespace

}  // namespace cdscore
