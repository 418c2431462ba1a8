#pragma once

#include <map>
#include <string>
#include <vector>

namespace cdscore {

// One model to train and test.
struct StudyRun {
  std::string name;
  std::string experiment;  // "ablation", "fine_tuning" or "matrix"
  std::string trained_on;  // the indication whose validation images it uses
  int size = 0;            // the groups of that indication that it trains on
  int repeat = 0;
  std::vector<std::string> groups;
  std::vector<std::string> tested_on;
  std::string parent;  // the run whose model it fine-tunes, or empty
};

struct StudyDesign {
  std::string source;
  std::vector<int> sizes;
  std::vector<int> fine_tuned_sizes;
  int matrix_size = 10;  // 0 leaves the matrix out
  int repeats = 5;
  int seed = 0;
};

// The experiments of Wilm et al., from the training groups of each indication. Each inner list must
// run in order, and is independent of the others.
//
// - The ablation trains on a random choice of source groups and tests on every indication, which is
//   also the deployment.
// - Fine-tuning adds one group of a target indication, the same for all its runs.
// - The matrix trains on each indication, and tests on all.
std::vector<std::vector<StudyRun>> PlanStudy(
    const StudyDesign& design, const std::map<std::string, std::vector<std::string>>& groups);

}  // namespace cdscore
