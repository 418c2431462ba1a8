#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cdscore/io/json.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/result/model_record.h"

namespace cdscore {

struct SourceFigures {
  std::string source;
  NamedFigures figures;  // only those that are defined
};

using Validation = std::vector<SourceFigures>;

struct Epoch {
  int step = 0;
  Figure loss;  // nothing at step 0
  std::map<std::string, double> thresholds;
  Validation validation;
};

Json ValidationRecord(const Validation& validation);
Json HistoryRecord(const std::vector<Epoch>& history);
// `file` names the source in errors.
std::vector<Epoch> ParseHistory(std::string_view text, const fs::path& file);

// How a node model's trees were chosen.
struct ScorerSearch {
  // Those that set the uncertain band.
  struct BandSlides {
    size_t real = 0;
    int composed = 0;
    bool from_training_tissue = false;
    Figure auc;
  };

  size_t candidates = 0;
  int64_t nodes = 0;
  std::vector<std::pair<size_t, double>> elimination;  // the AUC with each number of features
  std::vector<std::pair<std::string, Json>> best;      // the chosen settings, and their AUC
  NodeScorerRecord scorer;
  BandSlides band_slides;

  Json ToJson() const;
};

}  // namespace cdscore
