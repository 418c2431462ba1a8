#include "cdscore/workflow/study_runner.h"

#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/cell_files.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/models.h"

namespace cdscore {
namespace {

constexpr const char* kFinishedFile = "run.json";

void Call(Command& command, const Json& config, const Destination& destination) {
  Options(command).Apply(config, fs::current_path());
  command.Run({destination.folder, destination.replace == Replace::kEditedFiles});
}

Json PathOrNull(const fs::path& path) { return path.empty() ? Json() : Json(path); }

}  // namespace

StudyRunner::StudyRunner(SourceSettings data, Configs configs, Destination destination)
    : data_(std::move(data)),
      configs_(std::move(configs)),
      destination_(std::move(destination)),
      entries_(ReadDataset(data_.path, data_.labels, data_.mpp).entries) {
  const std::string from = TextAt(configs_.training, "/from");
  Json inputs = {RecordOf(data_), configs_.training, configs_.fine_tuning, configs_.evaluation,
                 from.empty() ? "" : LoadModel({from}).sha256};
  for (DatasetEntry& entry : entries_) {
    if (entry.stratum.empty()) entry.stratum = entry.group.substr(0, entry.group.find('_'));
    inputs.push_back(Fingerprints({entry.image, entry.cells, entry.regions}));
  }
  digest_ = ResultFolder::Digest(inputs);
}

std::map<std::string, std::vector<std::string>> StudyRunner::TrainingGroups() const {
  std::map<std::string, std::vector<std::string>> groups;
  for (const DatasetEntry& entry : entries_) {
    if (entry.split == "train" && std::ranges::count(groups[entry.stratum], entry.group) == 0)
      groups[entry.stratum].push_back(entry.group);
  }
  if (groups.empty())
    throw Error(data_.path, "has no train split; a study needs train, val and test");
  return groups;
}

Table StudyRunner::ManifestOf(const StudyRun& run) const {
  Table manifest{{"image", "cells", "regions", "count", "mpp", "split", "group", "indication"}};
  for (const DatasetEntry& entry : entries_) {
    const bool used =
        entry.split == "train" ? std::ranges::count(run.groups, entry.group) > 0
        : entry.split == "val"
            ? entry.stratum == run.trained_on
            : entry.split == "test" && std::ranges::count(run.tested_on, entry.stratum) > 0;
    if (!used) continue;
    manifest.rows.push_back({entry.image, PathOrNull(entry.cells), PathOrNull(entry.regions),
                             entry.count ? Json(*entry.count) : Json(),
                             Field<std::optional<Mpp>>::Write(entry.mpp), entry.split, entry.group,
                             entry.stratum});
  }
  return manifest;
}

std::string StudyRunner::DigestOf(const StudyRun& run) const {
  return ResultFolder::Digest({digest_, ToCsv(ManifestOf(run))});
}

Json StudyRunner::MetricsOf(const StudyRun& run) const {
  const fs::path folder = FolderOf(run.name);
  const bool finished = fs::exists(folder / kFinishedFile) &&
                        TextAt(ReadRecord(folder / kFinishedFile), "/digest") == DigestOf(run);
  return finished ? ReadRecord(folder / "test" / "metrics.json") : Json();
}

void StudyRunner::Finish(const StudyRun& run) const {
  const fs::path folder = FolderOf(run.name);
  fs::create_directories(folder);
  const FileLock turn(folder / ".lock", /*wait=*/true);
  if (!MetricsOf(run).is_null()) return;
  LogInfo("study: " + run.name);
  const fs::path manifest = folder / "manifest.csv";
  ReplaceFile(manifest, ToCsv(ManifestOf(run)));
  SourceSettings own = data_;
  own.path = manifest;
  own.labels.cells_column = LabelSettings().cells_column;

  Json training = run.parent.empty() ? configs_.training : configs_.fine_tuning;
  training["dataset"].push_back(RecordOf(own));
  training["seed"] = run.repeat;
  if (!run.parent.empty()) training["from"] = FolderOf(run.parent) / "model" / "model.safetensors";
  Call(*MakeTrainCommand(), training, {folder / "model", destination_.replace});

  Json evaluation = configs_.evaluation;
  evaluation.update(RecordOf(own.labels));
  evaluation.update({{"dataset", manifest},
                     {"split", "test"},
                     {"model", folder / "model" / "model.safetensors"}});
  Call(*MakeEvaluateCommand(), evaluation, {folder / "test", destination_.replace});
  ReplaceFile(folder / kFinishedFile,
              Dump({{"format_version", kFormatVersion}, {"digest", DigestOf(run)}}));
}

}  // namespace cdscore
