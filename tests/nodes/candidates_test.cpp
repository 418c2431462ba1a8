#include "cdscore/core/text.h"
#include "cdscore/nodes/node_image.h"
#include "cdscore/nodes/scorer_training.h"
#include "support/support.h"

namespace cdscore {
namespace {

double FeatureOf(const Candidate& candidate, const std::string& name) {
  return candidate.features.at(std::ranges::find(kFeatureNames, name) - kFeatureNames.begin());
}

TEST(Candidates, TheirFeaturesEqualScikitImagesAndSciPys) {
  cv::Mat_<float> map(40, 50, 0.F);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) {
      const bool inside =
          std::pow(x - 24 + (y - 19) * 0.5, 2) / 400 + std::pow(y - 19, 2) / 170 < 1 &&
          (x - 34) * (x - 34) + (y - 12) * (y - 12) > 40 && (x * 7 + y * 3) % 41 != 0;
      if (inside) map(y, x) = 0.55F + static_cast<float>((x * x + 3 * y) % 40) / 100;
    }
  }
  const std::vector<Candidate> candidates = FindCandidates(map, {1000}, 0);
  ASSERT_EQ(candidates.size(), 1);
  // From regionprops of scikit-image 0.26.0, and from scipy.stats.
  const std::map<std::string, double> expected = {{"pixel_count", 669},
                                                  {"perimeter_mm", 201.143182},
                                                  {"centroid_x", (22.206278 + 0.5) / 50},
                                                  {"centroid_y", (20.233184 + 0.5) / 40},
                                                  {"orientation", -1.418654},
                                                  {"major_axis_mm", 41.390098},
                                                  {"minor_axis_mm", 24.279627},
                                                  {"extent", 0.576227},
                                                  {"solidity", 0.791716},
                                                  {"eccentricity", 0.809873},
                                                  {"diameter_mm", 29.185566},
                                                  {"geometric_mean", 0.736155},
                                                  {"harmonic_mean", 0.727105},
                                                  {"deviation", 0.115026},
                                                  {"entropy", 4.626559},
                                                  {"skewness", 0.019004},
                                                  {"kurtosis", -1.202454}};
  for (const auto& [name, value] : expected)
    EXPECT_NEAR(FeatureOf(candidates[0], name), value, 1e-5) << name;
  EXPECT_TRUE(FindCandidates(map, {1000}, 670).empty());
}

TEST(NodeWindows, ALongSlideIsSeenInHalvesAndItsMiddle) {
  const auto windows = [](int width, int height) {
    const cv::Mat rgb(height, width, CV_8UC3, cv::Scalar::all(200));
    return NodeWindows(
        Standardised({rgb, Raster::Over(ToBox(cv::Rect({}, rgb.size())), 1), {8}}).rgb.size());
  };
  EXPECT_THAT(windows(1500, 1000), ElementsAre(cv::Rect(0, 0, 512, 341)));
  EXPECT_THAT(windows(800, 1600), ElementsAre(cv::Rect(0, 0, 512, 512), cv::Rect(0, 512, 512, 512),
                                              cv::Rect(0, 256, 512, 512)));
}

TEST(NodeScorer, KeepsTheFeatureThatTellsAndSurvivesItsFile) {
  Random random{3};
  CandidateTable table;
  for (int i = 0; i < 200; ++i) {
    Features& features = table.features.emplace_back();
    for (size_t noise = 0; noise < 4; ++noise) features.at(noise) = random.Normal();
    features[4] = std::exp(features[3]);
    features[8] = i % 2 * 8 + random.Normal();
    table.labels.push_back(static_cast<float>(i % 2));
    table.groups.push_back(i / 2);
  }
  EXPECT_EQ(PruneFeatures(table.features).size(), 5)
      << "constants go, and one of two with the same ranks";
  ScorerSearch search;
  NodeScorer scorer =
      TrainScorer(table, {.depths = {2}, .trees = {20}, .learning_rates = {0.3}}, search);
  ASSERT_EQ(scorer.columns.size(), 1);
  EXPECT_EQ(scorer.columns[0].index, 8);
  scorer.uncertain = UncertainBand({0.4, 0.4}, {0.7, 0.7});
  const NodeScorer read = NodeScorer::Parse(scorer.Serialize());
  EXPECT_EQ(read.Score(table.features), scorer.Score(table.features));
  EXPECT_GT(read.Score(table.features)[1], 0.9);
  EXPECT_THAT((std::array{read.Verdict(0.3), read.Verdict(0.5), read.Verdict(0.8)}),
              ElementsAre(NodeVerdict::kNone, NodeVerdict::kUncertain, NodeVerdict::kNode));
  EXPECT_THAT(ErrorOf([&] {
                NodeScorer::Parse(ReplaceAll(scorer.Serialize(), R"(\"left_children\":[1,)",
                                             R"(\"left_children\":[99,)"));
              }),
              HasSubstr("damaged"));
}

}  // namespace

}  // namespace cdscore
