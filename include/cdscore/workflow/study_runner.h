#pragma once

#include "cdscore/batch/study_plan.h"
#include "cdscore/io/table.h"
#include "cdscore/train/recipe.h"
#include "cdscore/workflow/command.h"

namespace cdscore {

// Trains and tests a study's models, each by calling `train` and `evaluate` on a manifest of its
// own in a folder of its own.
class StudyRunner {
 public:
  struct Configs {
    Json training;     // of `train`, less the data set
    Json fine_tuning;  // the same, less the model to start from
    Json evaluation;   // of `evaluate`
  };
  StudyRunner(SourceSettings data, Configs configs, Destination destination);

  // The training groups of each indication. Without an indication column, a group's name up to its
  // first underscore is its indication.
  std::map<std::string, std::vector<std::string>> TrainingGroups() const;

  // Identifies the data and the configs.
  const std::string& Digest() const { return digest_; }

  // The run's metrics.json, or null unless it is finished with the present data and settings.
  Json MetricsOf(const StudyRun& run) const;
  void Finish(const StudyRun& run) const;

 private:
  Table ManifestOf(const StudyRun& run) const;
  std::string DigestOf(const StudyRun& run) const;
  fs::path FolderOf(const std::string& name) const { return destination_.folder / "runs" / name; }

  SourceSettings data_;
  Configs configs_;
  Destination destination_;
  std::vector<DatasetEntry> entries_;
  std::string digest_;
};

}  // namespace cdscore
