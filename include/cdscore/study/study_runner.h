#pragma once

#include <optional>
#include <string>

#include "cdscore/evaluation/evaluation_settings.h"
#include "cdscore/io/output.h"
#include "cdscore/study/study_plan.h"
#include "cdscore/study/training_settings.h"
#include "cdscore/train/recipe.h"

namespace cdscore {

struct StudySettings {
  SourceSettings data;
  StudyDesign design;
  TrainingSettings training;     // less the data set
  TrainingSettings fine_tuning;  // the same, less the model to start from
  EvaluationSettings evaluation;
  std::optional<std::string> shard;

  void Declare(Options& options);
};

// Trains and tests each of a study's models on a manifest of its own, in a folder of its own. The
// last shard to finish writes the results.
Outcome RunStudy(const StudySettings& settings, const Output& output);

}  // namespace cdscore
