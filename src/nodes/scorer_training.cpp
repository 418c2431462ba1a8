#include "cdscore/nodes/scorer_training.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "cdscore/core/quantile.h"
#include "cdscore/io/log.h"
#include "cdscore/metrics/binary.h"

namespace cdscore {
namespace {

constexpr int kFolds = 10;

// The AUC of the scores that each candidate gets while its fold is held out, with each of these
// numbers of trees; the last is the largest.
std::vector<double> CrossValidate(const CandidateTable& table,
                                  const std::vector<ScaledFeature>& columns,
                                  BoosterSettings settings, const std::vector<int>& trees) {
  settings.trees = trees.back();
  std::vector cases(trees.size(), std::vector<ScoredCase>(table.labels.size()));
  tbb::parallel_for(0, kFolds, [&](int fold) {
    CandidateTable train;
    std::vector<Features> held_out;
    std::vector<size_t> places;
    for (size_t i = 0; i < table.labels.size(); ++i) {
      const bool is_held_out = table.groups[i] % kFolds == fold;
      if (is_held_out) {
        held_out.push_back(table.features[i]);
        places.push_back(i);
      } else {
        train.features.push_back(table.features[i]);
        train.labels.push_back(table.labels[i]);
      }
    }
    if (held_out.empty() || train.labels.empty()) return;
    const Booster booster(ToRows(train.features, columns), train.labels, settings);
    const cv::Mat_<float> rows = ToRows(held_out, columns);
    for (size_t choice = 0; choice < trees.size(); ++choice) {
      const std::vector<float> scores = booster.Predict(rows, trees[choice]);
      for (size_t i = 0; i < places.size(); ++i)
        cases[choice][places[i]] = {scores[i], table.labels[places[i]] > 0};
    }
  });
  std::vector<double> aucs;
  for (const std::vector<ScoredCase>& scored : cases)
    aucs.push_back(AreaUnderRoc(scored).value_or(0.5));
  return aucs;
}

// The fewest features at which the AUC has stopped rising.
std::vector<ScaledFeature> Eliminate(const CandidateTable& table,
                                     std::vector<ScaledFeature> columns, ScorerSearch& search) {
  constexpr double kNoGain = 0.002;
  const BoosterSettings usual;
  std::vector<ScaledFeature> chosen;
  for (double best = 0; !columns.empty();) {
    const double auc = CrossValidate(table, columns, usual, {usual.trees})[0];
    search.elimination.emplace_back(columns.size(), auc);
    best = std::max(best, auc);
    if (auc >= best - kNoGain) chosen = columns;
    const std::vector<double> importance =
        Booster(ToRows(table.features, columns), table.labels, usual).Importance();
    columns.erase(columns.begin() + (std::ranges::min_element(importance) - importance.begin()));
  }
  return chosen;
}

BoosterSettings SearchGrid(const CandidateTable& table, const std::vector<ScaledFeature>& columns,
                           BoosterGrid grid, ScorerSearch& search) {
  std::ranges::sort(grid.trees);
  std::vector<BoosterSettings> choices(1);
  const auto vary = [&](auto setting, const auto& values) {
    for (BoosterSettings choice : std::exchange(choices, {})) {
      for (const auto value : values) {
        choice.*setting = value;
        choices.push_back(choice);
      }
    }
  };
  vary(&BoosterSettings::depth, grid.depths);
  vary(&BoosterSettings::learning_rate, grid.learning_rates);
  vary(&BoosterSettings::gamma, grid.gammas);
  vary(&BoosterSettings::min_child_weight, grid.min_child_weights);
  Progress progress("searching the grid", std::ssize(choices));
  BoosterSettings best;
  double best_auc = -1;
  for (const BoosterSettings& choice : choices) {
    const std::vector<double> aucs = CrossValidate(table, columns, choice, grid.trees);
    const auto top = std::ranges::max_element(aucs);
    if (*top > best_auc) {
      best_auc = *top;
      best = choice;
      best.trees = grid.trees[top - aucs.begin()];
    }
    progress.Advance();
  }
  search.best = {{"depth", best.depth},
                 {"trees", best.trees},
                 {"learning_rate", best.learning_rate},
                 {"gamma", best.gamma},
                 {"min_child_weight", best.min_child_weight},
                 {"auc", best_auc}};
  return best;
}

}  // namespace

void BoosterGrid::Declare(Options& options) {
  options.Add("depths", depths, "The trees' depths").Within(1, 12);
  options.Add("trees", trees, "Their numbers").Within(1, 5000);
  options.Add("learning_rates", learning_rates, "Their learning rates").Within(1e-4, 1);
  options.Add("gammas", gammas, "The least gains of a split").Within(0, 100);
  options.Add("min_child_weights", min_child_weights, "The least weights of a leaf")
      .Within(0, 1000);
}

std::vector<ScaledFeature> PruneFeatures(const std::vector<Features>& features) {
  constexpr double kMaxCorrelation = 0.85;
  std::vector<ScaledFeature> columns;
  std::vector<std::vector<double>> ranks;
  for (size_t index = 0; index < kFeatureNames.size(); ++index) {
    std::vector<double> values;
    for (const Features& row : features) values.push_back(row.at(index));
    const double deviation = Deviation(values).value_or(0);
    if (deviation < 1e-9) continue;
    columns.push_back({index, Mean(values).value_or(0), deviation});
    ranks.push_back(Ranks(values));
  }
  const int count = static_cast<int>(columns.size());
  cv::Mat_<double> correlations(count, count);
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < count; ++b)
      correlations(a, b) = std::abs(Pearson(ranks[a], ranks[b]).value_or(0));
  }
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return cv::sum(correlations.row(i))[0]; });
  std::vector<int> kept;
  for (const int i : order) {
    if (std::ranges::none_of(kept,
                             [&](int other) { return correlations(i, other) > kMaxCorrelation; }))
      kept.push_back(i);
  }
  std::ranges::sort(kept);
  std::vector<ScaledFeature> pruned;
  for (const int i : kept) pruned.push_back(columns[i]);
  return pruned;
}

NodeScorer TrainScorer(const CandidateTable& table, const BoosterGrid& grid, ScorerSearch& search) {
  const std::vector<ScaledFeature> pruned = PruneFeatures(table.features);
  if (pruned.empty())
    throw Error("the U-Net finds next to nothing on the training slides; train it for more steps");
  search.candidates = table.labels.size();
  search.nodes = std::ranges::count(table.labels, 1);
  const std::vector<ScaledFeature> columns = Eliminate(table, pruned, search);
  const BoosterSettings settings = SearchGrid(table, columns, grid, search);
  return {.columns = columns, .booster = {ToRows(table.features, columns), table.labels, settings}};
}

std::pair<double, double> UncertainBand(const std::vector<double>& with_nodes,
                                        const std::vector<double>& without) {
  return std::minmax({Quantile(with_nodes, 0.05).value_or(0), Quantile(without, 0.95).value_or(0)});
}

}  // namespace cdscore
