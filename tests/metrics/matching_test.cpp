#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "cdscore/evaluation/evaluator.h"
#include "cdscore/metrics/evaluation.h"
#include "cdscore/result/evaluation_results.h"
#include "support/support.h"

namespace cdscore {
namespace {

// Fewer unpaired predictions first, then less distance.
using Quality = std::pair<int, double>;

Quality BruteForce(const std::vector<Point>& truth, std::span<const Point> predictions,
                   double radius, unsigned taken = 0) {
  if (predictions.empty()) return {0, 0};
  Quality best = BruteForce(truth, predictions.subspan(1), radius, taken);
  ++best.first;
  for (size_t i = 0; i < truth.size(); ++i) {
    const double distance = std::sqrt(SquaredDistance(truth[i], predictions[0]));
    if ((taken >> i & 1) != 0 || distance > radius) continue;
    const Quality rest = BruteForce(truth, predictions.subspan(1), radius, taken | 1U << i);
    best = std::min(best, {rest.first, rest.second + distance});
  }
  return best;
}

TEST(Matching, EqualsBruteForce) {
  for (int seed = 0; seed < 400; ++seed) {
    Random random{seed};
    const std::vector<Point> truth = Centres(RandomCells(random.Below(7), 20, random));
    const std::vector<Point> predictions = Centres(RandomCells(random.Below(7), 20, random));
    const bool assign_first = seed % 4 == 0;
    const double radius = assign_first ? 100 : random.Uniform(3, 12);
    const std::vector<int> partners =
        Match(truth, predictions,
              {radius, assign_first ? MatchingRule::kAssignFirst : MatchingRule::kRadiusFirst});
    Quality found;
    for (size_t i = 0; i < partners.size(); ++i) {
      if (partners[i] == Matcher::kUnpaired) {
        ++found.first;
        continue;
      }
      ASSERT_EQ(std::ranges::count(partners, partners[i]), 1);
      found.second += std::sqrt(SquaredDistance(truth[partners[i]], predictions[i]));
    }
    const Quality best = BruteForce(truth, predictions, radius);
    ASSERT_EQ(found.first, best.first) << seed;
    ASSERT_NEAR(found.second, best.second, 1e-6) << seed;
  }
}

TEST(Matching, ThePapersOrderLosesATruePair) {
  const std::vector<Point> truth = {{0, 0}, {10, 0}};
  const std::vector<Point> predictions = {{8, 0}, {18, 0}};
  EXPECT_THAT(Match(truth, predictions, {6}), ElementsAre(1, -1));
  EXPECT_THAT(Match(truth, predictions, {6, MatchingRule::kAssignFirst}), ElementsAre(-1, -1));
  EXPECT_THAT(ErrorOf([] { Match(std::vector<Point>(5001), {}, {6, MatchingRule::kAssignFirst}); }),
              HasSubstr("at most 5000"));
}

TEST(Matching, TheCurveEqualsMatchingAfreshAtEachThreshold) {
  Random random{1};
  const Cells truth = RandomCells(400, 150, random);
  Cells predictions = RandomCells(450, 150, random);
  for (Cell& cell : predictions) cell.centre.x += random.Uniform();  // no ties
  const ScoreCurve curve = TraceScoreCurve(truth, predictions, {8});
  for (int step = 0; step <= ScoreCurve::kSteps; ++step) {
    std::erase_if(predictions,
                  [&](const Cell& cell) { return cell.score < ScoreCurve::Threshold(step); });
    const Hits fresh = Confuse(truth, predictions, Match(Centres(truth), Centres(predictions), {8}))
                           .OfClass(CellClass::kTumor);
    const Hits traced = curve.At(CellClass::kTumor, step);
    ASSERT_EQ(std::tie(traced.tp, traced.fp, traced.fn), std::tie(fresh.tp, fresh.fp, fresh.fn))
        << step;
  }
}

Cell Mark(double x, CellClass type, float score = NAN) { return {{x, 0}, 0, 0, score, type}; }

Json Figures(const Cells& truth, const Cells& predictions,
             const Completeness& complete = kEveryClass) {
  const Outcomes outcomes = CompareCells(truth, predictions, {}, {5}, complete).outcomes;
  return MetricsRecord(
      CellEvaluation{.complete = complete, .total = CellMetrics::Of(outcomes, {}, complete)});
}

using enum CellClass;

TEST(Evaluation, AveragePrecisionFollowsTheWorkedExample) {
  // Four immune cells. By falling score the predictions are right, right, wrong and right.
  const Json figures =
      Figures({Mark(0, kImmune), Mark(20, kImmune), Mark(40, kImmune), Mark(60, kImmune)},
              {Mark(0, kImmune, 1), Mark(20, kImmune, 0.78F), Mark(99, kImmune, 0.7F),
               Mark(40, kImmune, 0.3F)});
  EXPECT_NEAR(At(figures, "/classes/immune/ap"), 0.25 * 1 + 0.25 * 2 / 3 + 0.25 * 3 / 4, 1e-9);
  EXPECT_NEAR(At(figures, "/classes/immune/ap_fine"), 0.25 * 1 + 0.25 * 1 + 0.25 * 3 / 4, 1e-9);
  EXPECT_EQ(At(figures, "/map"), At(figures, "/classes/immune/ap"));
  EXPECT_TRUE(At(figures, "/classes/tumor/ap").is_null());
}

TEST(Evaluation, MarksWithoutAnyClassGiveNoFiguresByClass) {
  const Json figures = Figures({Mark(0, kUnknown)}, {Mark(0, kTumor), Mark(60, kTumor)});
  EXPECT_EQ(At(figures, "/detection/precision"), 0.5);
  EXPECT_TRUE(At(figures, "/classes/tumor/f1").is_null());
}

TEST(Evaluation, DiverseCountsNowhereAndUnknownOnlyForDetection) {
  const Json figures =
      Figures({Mark(0, kDiverse), Mark(20, kDiverse), Mark(40, kUnknown), Mark(60, kTumor)},
              {Mark(0, kImmune), Mark(40, kImmune), Mark(60, kOther)});
  EXPECT_EQ(At(figures, "/detection"),
            (Json{{"tp", 2}, {"fp", 0}, {"fn", 0}, {"precision", 1}, {"recall", 1}, {"f1", 1}}));
  EXPECT_EQ(At(figures, "/classes/immune/fp"), 0);
  EXPECT_EQ(At(figures, "/classes/tumor/fn"), 1);
  EXPECT_EQ(At(figures, "/classes/other/fp"), 1);
  EXPECT_TRUE(At(figures, "/classes/tumor/ap").is_null());
}

TEST(Evaluation, EmptySidesGiveZeroOrNull) {
  EXPECT_TRUE(At(Figures({}, {}), "/detection/f1").is_null());
  const Json missed = Figures({Mark(0, kImmune)}, {});
  EXPECT_EQ(At(missed, "/detection/f1"), 0);
  EXPECT_EQ(At(missed, "/classes/immune/ap"), 0);
  EXPECT_TRUE(At(missed, "/detection/precision").is_null());
  EXPECT_TRUE(At(Figures({}, {Mark(0, kImmune, 0.5)}), "/detection/recall").is_null());
}

TEST(Evaluation, AClassThatIsMarkedInPartHasNoPrecision) {
  const Json figures =
      Figures({Mark(0, kTumor)}, {Mark(0, kTumor, 1), Mark(50, kOther, 1)}, {true, true, false});
  EXPECT_EQ(At(figures, "/classes/tumor/f1"), 1);
  EXPECT_TRUE(At(figures, "/classes/other/precision").is_null());
  EXPECT_TRUE(At(figures, "/detection/f1").is_null());
}

TEST(Evaluation, IntervalsDrawWholeGroups) {
  // Of draws from two groups, a quarter hold only the first and a quarter only the second.
  const Outcomes exact{.images = 2, .true_counts = {3, 4}, .found_counts = {3, 4}};
  const Outcomes off{.images = 2, .true_counts = {3, 4}, .found_counts = {4, 7}};
  const auto interval_of = [](const std::vector<Outcomes>& groups) {
    const NamedFigures figures = RatesWithIntervals(groups, {}, kEveryClass);
    return std::ranges::find(figures, "counts.mae", &NamedFigure::name)->interval;
  };
  EXPECT_THAT(interval_of({exact, off}), testing::Optional(testing::FieldsAre(0, 2)));
  EXPECT_FALSE(interval_of({off}));
}

}  // namespace
}  // namespace cdscore
