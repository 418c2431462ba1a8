#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/table.h"
#include "cdscore/metrics/evaluation.h"
#include "cdscore/metrics/mask_metrics.h"
#include "cdscore/metrics/node_metrics.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

struct MatchingRecord {
  Microns radius;
  std::string rule;
  bool within_fields = false;
};

struct EvaluationProtocol {
  std::optional<std::string> split;
  size_t images = 0;
  size_t groups = 0;
  MatchingRecord matching;  // masks use only its fields, and nodes none of it
  std::optional<ModelRecord> model;
};

// What every evaluation has.
struct EvaluationBasics {
  EvaluationProtocol protocol;
  std::vector<std::string> warnings;
  NamedFigures figures;  // with their intervals
};

// Of one image, group or indication.
struct NamedCellMetrics {
  std::string name;
  CellMetrics metrics;
  std::optional<PerClass<double>> paper_ap;
};

struct CellEvaluation : EvaluationBasics {
  ClassSet classes;
  Completeness complete{};
  CellMetrics total;
  std::vector<NamedCellMetrics> per_group;
  std::vector<NamedCellMetrics> per_indication;
  std::vector<NamedCellMetrics> per_image;
};

struct MaskEvaluation : EvaluationBasics {
  AreaMethodRecord method;
  std::vector<MaskOutcome> images;

  int64_t MarksOnBackground() const;
};

struct NodeEvaluation : EvaluationBasics {
  std::vector<NodeOutcome> slides;
};

template <typename T>
std::vector<const T*> PointersTo(const std::vector<T>& items) {
  std::vector<const T*> pointers;
  for (const T& item : items) pointers.push_back(&item);
  return pointers;
}

// The figures of metrics.json.
Json BasicsRecord(const EvaluationBasics& evaluation);
Json MetricsRecord(const CellEvaluation& evaluation);
Json MetricsRecord(const MaskEvaluation& evaluation);
Json MetricsRecord(const NodeEvaluation& evaluation);

// images.csv, and the like for groups. Columns of cells that are empty throughout are left out.
Table BreakdownTable(const std::vector<NamedCellMetrics>& entries, const ClassSet& classes);
Table ImageTable(const MaskEvaluation& evaluation);
Table ImageTable(const NodeEvaluation& evaluation);
Table PatientCallTable(const NodeEvaluation& evaluation);

// Nested by the dots in their names, with their "intervals" if there were groups to draw.
Json FiguresRecord(const NamedFigures& figures, size_t groups);

// The rows and columns of a Confusion that are shown, with their names.
std::vector<std::pair<int, std::string>> ConfusionSlots(const ClassSet& classes);
Json ConfusionRecord(const Confusion& confusion, const ClassSet& classes);

}  // namespace cdscore
