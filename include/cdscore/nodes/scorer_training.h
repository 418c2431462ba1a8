#pragma once

#include <vector>

#include "cdscore/io/options.h"
#include "cdscore/nodes/scorer.h"
#include "cdscore/result/training_record.h"

namespace cdscore {

// The values that the grid search tries. They include the paper's optimum.
struct BoosterGrid {
  std::vector<int> depths = {3, 5};
  std::vector<int> trees = {100, 300, 1000};
  std::vector<double> learning_rates = {0.01, 0.1};
  std::vector<double> gammas = {0, 0.8};
  std::vector<double> min_child_weights = {1, 5};

  void Declare(Options& options);
};

// The candidates of the training slides.
struct CandidateTable {
  std::vector<Features> features;
  std::vector<float> labels;  // 1 for a node
  std::vector<int> groups;    // what a fold must not cut through
};

// The features, z-scored, less those that are constant and one of each two with a Spearman
// correlation above 0.85: the one that correlates more with all the others.
std::vector<ScaledFeature> PruneFeatures(const std::vector<Features>& features);

// Prunes, eliminates features recursively and searches the grid, each by the AUC of 10-fold
// cross-validation. `search` gets the record of that. The band is left to be set.
NodeScorer TrainScorer(const CandidateTable& table, const BoosterGrid& grid, ScorerSearch& search);

// From the 5th percentile of the scores of slides with nodes to the 95th of those without, or the
// other way round. Neither list is empty.
std::pair<double, double> UncertainBand(const std::vector<double>& with_nodes,
                                        const std::vector<double>& without);

}  // namespace cdscore
