#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "cdscore/core/class_set.h"
#include "cdscore/io/json.h"
#include "cdscore/metrics/tally.h"
#include "cdscore/result/evaluation_results.h"

namespace cdscore {

struct RaterPair {
  std::string a;
  std::string b;
  Confusion table;  // see RaterTable()
};

// A rater's count of one class. The differences are from the mean of all raters, over that mean.
struct RelativeCount {
  int64_t cells = 0;
  Figure pooled_difference;
  std::array<Figure, 3> quartiles;  // over the images
};

struct RaterCounts {
  std::string name;
  std::map<CellClass, RelativeCount> classes;
};

struct AgreementResult {
  ClassSet classes;
  MatchingRecord matching;
  size_t images = 0;
  std::vector<RaterPair> pairs;
  std::vector<RaterPair> against_consensus;
  std::vector<RaterCounts> raters;
  int64_t consensus_cells = 0;
  int64_t diverse_cells = 0;
};

// Each with its name in files.
std::array<std::pair<const char*, Figure>, 3> NamedKappas(const Confusion& table);

Json RelativeCountRecord(const RelativeCount& count);

// The figures of agreement.json.
Json AgreementRecord(const AgreementResult& agreement);

}  // namespace cdscore
