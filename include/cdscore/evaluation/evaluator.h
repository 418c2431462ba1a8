#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cdscore/dataset/dataset.h"
#include "cdscore/evaluation/evaluation_settings.h"
#include "cdscore/report/page.h"
#include "cdscore/result/evaluation_results.h"
#include "cdscore/result/provenance.h"
#include "cdscore/tissue/tissue_detection.h"

namespace cdscore {

// One image to evaluate.
struct EvaluationCase {
  DatasetEntry entry;    // its image is empty if only files of marks are given
  fs::path predictions;  // empty if they are to be made
};

struct EvaluationTask {
  std::vector<EvaluationCase> cases;
  bool is_zenodo = false;
  EvaluationProtocol protocol;  // less its model
  std::vector<std::string> warnings;

  // Calls work(i) for each case; see ForEachSlide().
  void ForEachCase(const std::function<void(size_t i)>& work) const;
};

struct Evaluation {
  NamedFigures figures;
  Json record;  // metrics.json
  Page report;
  Table images;
  std::string text;  // for standard output
  std::vector<std::string> warnings;
};

// Judges one kind of prediction.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // Of what makes the predictions; an empty one if they are given.
  virtual MethodIdentity Identity() const = 0;
  virtual Evaluation Run(const EvaluationTask& task) const = 0;
};

// Each is in the source file of its name. The settings must outlive it.
std::unique_ptr<Evaluator> MakeCellEvaluator(const EvaluationSettings& settings);
std::unique_ptr<Evaluator> MakeEpitheliumEvaluator(const EvaluationSettings& settings);
std::unique_ptr<Evaluator> MakeMaskEvaluator(const EvaluationSettings& settings);
std::unique_ptr<Evaluator> MakeNodeEvaluator(const EvaluationSettings& settings);

// The tissue within the annotated fields, or all of it if there are none.
cv::Mat TissueInFields(const TissueDetection& detected, const Shape& fields);

}  // namespace cdscore
