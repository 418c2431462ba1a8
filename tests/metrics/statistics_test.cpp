#include <opencv2/core.hpp>

#include "cdscore/core/quantile.h"
#include "cdscore/metrics/agreement.h"
#include "cdscore/metrics/statistics.h"
#include "support/support.h"

namespace cdscore {
namespace {

void ExpectFigure(Figure figure, double expected) {
  EXPECT_NEAR(figure.value_or(NAN), expected, 1e-9);
}

// The expected values are from NumPy, SciPy and scikit-learn.
TEST(Statistics, CountStatisticsEqualTheReferences) {
  const std::vector<double> truth = {0, 1, 1, 3, 7, 12, 12, 25, 60, 230, 4, 0};
  const CountAgreement counts =
      CompareCounts(truth, std::vector<double>{1, 1, 0, 6, 7, 9, 15, 19, 48, 190, 4, 0});
  ExpectFigure(counts.qwk, 0.8985507246376812);
  ExpectFigure(counts.mae, 5.75);
  ExpectFigure(counts.bias, -4.583333333333333);
  ExpectFigure(counts.lower_limit, -27.901393182975948);
  ExpectFigure(counts.upper_limit, 18.734726516309284);
  ExpectFigure(counts.lin, 0.9770760204275595);
  ExpectFigure(counts.pearson, 0.9993255322769703);
  ExpectFigure(counts.spearman, 0.9629644606272834);
  ExpectFigure(Quantile(truth, 0.3), 1.6);
  ExpectFigure(CohenKappa(std::array{0, 1, 1, 1, 2, 3, 3, 4, 5, 6, 1, 0},
                          std::array{1, 1, 0, 2, 2, 2, 3, 3, 4, 5, 1, 0}, false),
               0.2941176470588235);
}

TEST(Statistics, ConstantCountsGiveNullNotNan) {
  const std::vector<double> zeros(3);
  const CountAgreement counts = CompareCounts(zeros, zeros);
  EXPECT_FALSE(counts.qwk || counts.lin || counts.pearson || counts.spearman);
  EXPECT_EQ(counts.mae, 0);
}

// Regular and listwise are scikit-learn's kappa with and without the fourth class.
TEST(Agreement, KappasEqualTheReferences) {
  const cv::Matx<int, 4, 4> counts(30, 2, 1, 4, 3, 50, 9, 6, 0, 7, 40, 8, 2, 5, 11, 0);
  constexpr std::array kSlots = {0, 1, 2, Confusion::kNone};
  Confusion table;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column)
      table.counts[kSlots[row]][kSlots[column]] = counts(row, column);
  }
  const Kappas kappas = KappasOf(table);
  ExpectFigure(kappas.regular, 0.5382413453797299);
  ExpectFigure(kappas.listwise, 0.7609244662125967);
  ExpectFigure(kappas.gwet, 0.7610436689300764);
  EXPECT_EQ(LandisKochWord(0.6), "moderate");
  EXPECT_EQ(LandisKochWord(0.61), "substantial");
}

// On a coarse grid many pairings are equally good, which is where order could matter.
Cells CoarseMarks(Random& random) {
  Cells cells = RandomCells(25 + random.Below(2), 8, random);
  for (Cell& cell : cells) cell.centre = {std::round(cell.centre.x), std::round(cell.centre.y)};
  return cells;
}

TEST(Agreement, KappaIsSymmetric) {
  for (int seed = 0; seed < 100; ++seed) {
    Random random{seed};
    const Cells a = CoarseMarks(random);
    const Cells b = CoarseMarks(random);
    const Kappas forth = KappasOf(RaterTable(a, b, {1.5}));
    const Kappas back = KappasOf(RaterTable(b, a, {1.5}));
    ASSERT_EQ(std::tie(forth.regular, forth.listwise, forth.gwet),
              std::tie(back.regular, back.listwise, back.gwet));
  }
}

TEST(Agreement, ConsensusIgnoresTheOrderOfRatersAndMarks) {
  for (int seed = 0; seed < 50; ++seed) {
    Random random{seed};
    std::vector<Cells> raters = {CoarseMarks(random), CoarseMarks(random), CoarseMarks(random),
                                 CoarseMarks(random)};
    const Cells consensus = Consensus(raters, {1.5});
    random.Shuffle(raters);
    random.Shuffle(raters[0]);
    const Cells again = Consensus(raters, {1.5});
    ASSERT_EQ(Centres(again), Centres(consensus));
    ASSERT_TRUE(std::ranges::equal(again, consensus, {}, &Cell::type, &Cell::type));
  }
}

TEST(Agreement, ConsensusTakesTheMajorityAndDiverseOnADraw) {
  using enum CellClass;
  const auto mark = [](double x, CellClass type) { return Cell{.centre = {x, 0}, .type = type}; };
  const Cells consensus = Consensus({{mark(0, kTumor), mark(50, kTumor)},
                                     {mark(1, kTumor), mark(52, kOther)},
                                     {mark(2, kOther), mark(90, kImmune)}},
                                    {5});
  ASSERT_THAT(Centres(consensus), ElementsAre(Point{1, 0}, Point{51, 0}, Point{90, 0}));
  EXPECT_THAT((std::array{consensus[0].type, consensus[1].type, consensus[2].type}),
              ElementsAre(kTumor, kDiverse, kImmune));
}

}  // namespace
}  // namespace cdscore
