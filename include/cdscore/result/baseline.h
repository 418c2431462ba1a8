#pragma once

#include <string>
#include <vector>

#include "cdscore/core/result_kind.h"
#include "cdscore/io/json.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/result/evaluation_results.h"

namespace cdscore {

// Figures that results must keep up with: an earlier metrics.json, or any part of one.
class Baseline {
 public:
  // Throws if it holds no such figure, or was measured under another `protocol`.
  Baseline(const fs::path& path, const EvaluationProtocol& protocol, ResultKind kind);

  // A line for each figure that is worse by more than `tolerance`, or is now undefined. For the
  // count error the tolerance is a share of the baseline, where that is above one cell.
  std::vector<std::string> Shortfalls(const NamedFigures& figures, double tolerance) const;

 private:
  std::vector<std::pair<std::string, double>> figures_;
};

}  // namespace cdscore
