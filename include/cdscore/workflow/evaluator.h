#pragma once

#include "cdscore/dataset/dataset.h"
#include "cdscore/report/page.h"
#include "cdscore/tissue/tissue_detection.h"
#include "cdscore/workflow/area_settings.h"
#include "cdscore/workflow/cell_files.h"
#include "cdscore/workflow/model_settings.h"
#include "cdscore/workflow/node_labels.h"

namespace cdscore {

// How `evaluate` reads the truth, and makes predictions where none are given.
struct EvaluationSettings {
  bool predicts = false;
  ComparisonSettings comparison;
  LabelSettings labels;
  ModelSettings finder;
  AreaSettings area;
  NodeLabelSettings nodes;
};

// One image to evaluate.
struct EvaluationCase {
  DatasetEntry entry;    // its image is empty if only files of marks are given
  fs::path predictions;  // empty if they are to be made
};

struct EvaluationTask {
  std::vector<EvaluationCase> cases;
  bool is_zenodo = false;
  Json protocol;
  std::vector<std::string> warnings;

  // Calls work(i) for each case; see ForEachSlide().
  void ForEachCase(const std::function<void(size_t i)>& work) const;
};

struct Evaluation {
  Json metrics;
  Page report;
  Table images;
  std::string text;  // for standard output
};

// Judges one kind of prediction.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // Of what makes the predictions; null if they are given.
  virtual Json Identity() const = 0;
  virtual Evaluation Run(EvaluationTask task) const = 0;
};

// Each is in the source file of its name. The settings must outlive it.
std::unique_ptr<Evaluator> MakeCellEvaluator(const EvaluationSettings& settings);
std::unique_ptr<Evaluator> MakeMaskEvaluator(const EvaluationSettings& settings);
std::unique_ptr<Evaluator> MakeNodeEvaluator(const EvaluationSettings& settings);

// The tissue within the annotated fields, or all of it if there are none.
cv::Mat TissueInFields(const TissueDetection& survey, const Shape& fields);

}  // namespace cdscore
