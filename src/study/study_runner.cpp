#include "cdscore/study/study_runner.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "cdscore/core/shard.h"
#include "cdscore/evaluation/evaluate.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/report/evaluation_report.h"
#include "cdscore/report/study_report.h"
#include "cdscore/result/versions.h"
#include "cdscore/study/training_job.h"

namespace cdscore {
namespace {

Json PathOrNull(const fs::path& path) { return path.empty() ? Json() : Json(path); }

class StudyRunner {
 public:
  StudyRunner(const StudySettings& settings, const Output& output)
      : settings_(settings),
        output_(output),
        entries_(ReadDataset(settings.data.path, settings.data.labels, settings.data.mpp).entries) {
    const std::optional<ModelName>& from = settings.training.start.from;
    Json inputs = {RecordOf(settings.data), RecordOf(settings.training),
                   RecordOf(settings.fine_tuning), RecordOf(settings.evaluation),
                   from ? LoadModel(*from).sha256 : ""};
    for (DatasetEntry& entry : entries_) {
      if (entry.stratum.empty()) entry.stratum = entry.group.substr(0, entry.group.find('_'));
      inputs.push_back(Fingerprints({entry.image, entry.cells, entry.regions}));
    }
    digest_ = ResultFolder::Digest(inputs);
  }

  // Identifies the data and the settings.
  const std::string& Digest() const { return digest_; }

  // The training groups of each indication. Without an indication column, a group's name up to its
  // first underscore is its indication.
  std::map<std::string, std::vector<std::string>> TrainingGroups() const {
    std::map<std::string, std::vector<std::string>> groups;
    for (const DatasetEntry& entry : entries_) {
      if (entry.split == "train" && std::ranges::count(groups[entry.stratum], entry.group) == 0)
        groups[entry.stratum].push_back(entry.group);
    }
    if (groups.empty())
      throw Error(settings_.data.path, "has no train split; a study needs train, val and test");
    return groups;
  }

  // Nothing unless the run is finished with the present data and settings.
  std::optional<TestFigures> FiguresOf(const StudyRun& run) const {
    const fs::path folder = FolderOf(run.name);
    if (FinishedDigest(folder) != DigestOf(run)) return std::nullopt;
    return TestFigures::Read(folder / "test" / kMetricsFile);
  }

  void Finish(const StudyRun& run) const {
    const fs::path folder = FolderOf(run.name);
    fs::create_directories(folder);
    const FileLock turn(folder / ".lock", /*wait=*/true);
    if (FiguresOf(run)) return;
    LogInfo("study: " + run.name);
    SourceSettings own = settings_.data;
    own.path = folder / kManifestFile;
    own.labels.cells_column = LabelSettings().cells_column;
    ReplaceFile(own.path, ToCsv(ManifestOf(run)));

    TrainingSettings training = run.parent.empty() ? settings_.training : settings_.fine_tuning;
    training.recipe.sources.push_back(own);
    training.recipe.seed = run.repeat;
    if (!run.parent.empty()) training.start.from = {FolderOf(run.parent) / "model" / kModelFile};
    TrainModel(training, {folder / "model", output_.force});

    EvaluationSettings evaluation = settings_.evaluation;
    evaluation.labels = own.labels;
    evaluation.dataset = own.path;
    evaluation.split = "test";
    evaluation.models.models = {{folder / "model" / kModelFile}};
    Evaluate(evaluation, {folder / "test", output_.force});
    MarkFinished(folder, DigestOf(run));
  }

 private:
  static bool Uses(const StudyRun& run, const DatasetEntry& entry) {
    if (entry.split == "train") return std::ranges::count(run.groups, entry.group) > 0;
    if (entry.split == "val") return entry.stratum == run.trained_on;
    return entry.split == "test" && std::ranges::count(run.tested_on, entry.stratum) > 0;
  }

  Table ManifestOf(const StudyRun& run) const {
    Table manifest{{"image", "cells", "regions", "count", "mpp", "split", "group", "indication"}};
    for (const DatasetEntry& entry : entries_) {
      if (!Uses(run, entry)) continue;
      manifest.rows.push_back({entry.image, PathOrNull(entry.cells), PathOrNull(entry.regions),
                               OrNull(entry.count), Field<std::optional<Mpp>>::Write(entry.mpp),
                               entry.split, entry.group, entry.stratum});
    }
    return manifest;
  }

  std::string DigestOf(const StudyRun& run) const {
    return ResultFolder::Digest({digest_, ToCsv(ManifestOf(run))});
  }

  fs::path FolderOf(const std::string& name) const { return output_.Folder() / "runs" / name; }

  const StudySettings& settings_;
  const Output& output_;
  std::vector<DatasetEntry> entries_;
  std::string digest_;
};

}  // namespace

void StudySettings::Declare(Options& options) {
  options.Add("dataset", data, "The data set, with train, val and test splits");
  options.Add("source", design.source, "The indication that the ablation trains on");
  options.Add("sizes", design.sizes, "The numbers of training groups in the ablation")
      .Within(1, 1e4);
  options.Add("fine_tuned_sizes", design.fine_tuned_sizes, "Those whose models are also fine-tuned")
      .Within(1, 1e4);
  options
      .Add("matrix_size", design.matrix_size,
           "The most training groups in the train-by-test matrix; 0 for none")
      .Within(0, 1e4);
  options.Add("repeats", design.repeats, "Runs of each setting").Within(1, 1000);
  options.Add("seed", design.seed, "Decides which groups each run trains on");
  options.Add("training", training, "Settings of train").ConfigOnly();
  options.Add("fine_tuning", fine_tuning, "Settings of train, for fine-tuning").ConfigOnly();
  options.Add("evaluation", evaluation, "Settings of evaluate").ConfigOnly();
  options
      .Add("shard", shard,
           "Do only this share of the runs, as I/N; the last to finish writes the results")
      .Unrecorded();
}

Outcome RunStudy(const StudySettings& settings, const Output& output) {
  const Shard shard = Shard::Parse(settings.shard.value_or("1/1"));
  const Json config = RecordOf(settings);
  const StudyRunner runner(settings, output);
  const std::vector<std::vector<StudyRun>> chains =
      PlanStudy(settings.design, runner.TrainingGroups());
  if (chains.empty()) throw UsageError("the study has no runs; give sizes or a matrix_size");
  fs::create_directories(output.Folder());
  ResultFolder folder(output.At(output.Folder()), "study.json", {config, runner.Digest()});
  for (size_t i = 0; i < chains.size(); ++i) {
    if (!shard.Holds(i)) continue;
    for (const StudyRun& run : chains[i]) runner.Finish(run);
  }

  std::vector<StudyRow> rows;
  MatchingRecord matching;
  for (const StudyRun& run : chains | std::views::join) {
    const std::optional<TestFigures> test = runner.FiguresOf(run);
    if (!test) return {"This shard is done; other runs are still to do.\n"};
    matching = test->matching;
    for (const auto& [indication, figures] : test->by_indication)
      rows.push_back(
          {run.name, run.experiment, run.trained_on, run.size, run.repeat, indication, figures});
  }
  const Table summary = StudySummary(rows);
  folder.Write("results.csv", ToCsv(StudyTable(rows)));
  folder.Write("summary.csv", ToCsv(summary));
  StudyReport(rows, "On the test split. " + MatchingText(matching)).WriteTo(folder);
  folder.Commit(WithProvenance(Json::object(), config));
  return {ToText(summary)};
}

}  // namespace cdscore
