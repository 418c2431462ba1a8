#include "cdscore/evaluation/evaluate.h"

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/evaluation/evaluator.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/result/baseline.h"
#include "cdscore/result/found_files.h"
#include "cdscore/result/versions.h"

namespace cdscore {
namespace {

// By the method, the model, or the first result. Any other file holds cells.
ResultKind KindOfPredictions(const EvaluationSettings& settings) {
  if (!settings.predictions) {
    if (settings.area_method) return ResultKind::kArea;
    return settings.models.models.empty() ? ResultKind::kCells
                                          : LoadModel(settings.models.models[0]).model.Purpose();
  }
  const fs::path& given = *settings.predictions;
  fs::path first = FoundFileOf(given);
  if (IsFolderOfAnnotations(given)) {
    const FilesByName folder = AnnotationsIn(given, AnnotationUse::kPredictions);
    if (!folder.Names().empty()) first = folder.Require(folder.Names()[0], given);
  }
  const std::optional<SlideSummary> summary = SummaryBeside(first);
  return summary ? summary->Kind() : ResultKind::kCells;
}

EvaluationTask TaskOfFiles(const fs::path& truth, const fs::path& predictions,
                           const ComparisonSettings& comparison) {
  EvaluationTask task;
  for (const CellFiles& image : PairCellFiles({truth, predictions}, comparison.regions,
                                              /*all_must_pair=*/false, task.warnings)) {
    DatasetEntry entry{.name = image.name, .group = image.name, .regions = image.fields};
    if (Lower(image.files[0].extension().string()) == ".png") {
      entry.mask = image.files[0];
    } else {
      entry.cells = image.files[0];
    }
    task.cases.push_back({entry, image.files[1]});
  }
  return task;
}

EvaluationTask TaskOfDataset(const fs::path& path, const EvaluationSettings& settings,
                             ResultKind kind) {
  const FrameSettings& frame = settings.comparison.frame;
  if (frame.slide)
    throw UsageError("a data set names its own images, so --slide does not go with --dataset");
  const Dataset dataset = kind == ResultKind::kNodes
                              ? settings.nodes.ReadDataset(path, frame.mpp)
                              : ReadDataset(path, settings.labels, frame.mpp);
  const bool has_splits = std::ranges::any_of(
      dataset.entries, [](const DatasetEntry& entry) { return !entry.split.empty(); });
  const std::string split = settings.split.value_or(has_splits ? "test" : "all");
  const FileOrFolder predictions(settings.predictions, AnnotationUse::kPredictions);
  const FileOrFolder regions(settings.comparison.regions, AnnotationUse::kOutlines);

  EvaluationTask task{.is_zenodo = dataset.is_zenodo, .protocol = {split}};
  int unassigned = 0;
  for (DatasetEntry entry : dataset.entries) {
    unassigned += entry.split.empty() && split != "all" ? 1 : 0;
    if (split != "all" && entry.split != split) continue;
    entry.regions = regions.For(entry.name, entry.image).value_or(entry.regions);
    task.cases.push_back({entry, predictions.For(entry.name, entry.image).value_or("")});
  }
  if (task.cases.empty())
    throw Error(path, Format("has no images in the split {}; choose another --split", split));
  if (unassigned > 0)
    task.warnings.push_back(Format(
        "{} images belong to no split, and are left out; --split all takes them.", unassigned));
  if (task.cases.size() > 1 && settings.predictions &&
      !IsFolderOfAnnotations(*settings.predictions))
    throw UsageError("with a data set, --pred must be a folder");
  return task;
}

EvaluationTask TaskOf(const EvaluationSettings& settings, ResultKind kind) {
  const ComparisonSettings& comparison = settings.comparison;
  EvaluationTask task =
      settings.dataset
          ? TaskOfDataset(*settings.dataset, settings, kind)
          : TaskOfFiles(settings.truth.value_or(""), settings.predictions.value_or(""), comparison);
  std::set<std::string> groups;
  for (const EvaluationCase& image : task.cases) groups.insert(image.entry.group);
  if (!task.protocol.split) task.protocol.split = settings.split;
  task.protocol.images = task.cases.size();
  task.protocol.groups = groups.size();
  task.protocol.matching = {comparison.radius, comparison.matching,
                            !task.cases[0].entry.regions.empty()};
  return task;
}

Json InputsOf(const EvaluationTask& task, const Json& config, const Evaluator& evaluator) {
  Json inputs = {config, evaluator.Identity().Record()};
  for (const auto& [entry, predictions] : task.cases) {
    const auto files =
        Fingerprints({entry.image, entry.cells, entry.mask, entry.regions, predictions});
    inputs.push_back(
        {files, entry.count.value_or(-1), entry.mpp.value_or(Mpp()).value, entry.group});
  }
  return inputs;
}

}  // namespace

Outcome Evaluate(const EvaluationSettings& settings, const Output& output) {
  // In the order of ResultKind.
  static constexpr std::array kEvaluators = {MakeCellEvaluator, MakeMaskEvaluator,
                                             MakeNodeEvaluator};
  if (settings.dataset.has_value() == settings.truth.has_value() ||
      (settings.truth && !settings.predictions))
    throw UsageError("evaluate needs either --truth with --pred, or --dataset");
  if (settings.predictions && (!settings.models.models.empty() || settings.area_method))
    throw UsageError("--model and --method make predictions, so they do not go with --pred");
  const Json config = RecordOf(settings);
  const ResultKind kind = KindOfPredictions(settings);
  const EvaluationTask task = TaskOf(settings, kind);
  const std::vector<ModelName>& models = settings.models.models;
  const bool of_epithelium = !models.empty() && LoadModel(models[0]).model.Design().maps_epithelium;
  const std::unique_ptr<Evaluator> evaluator =
      of_epithelium ? MakeEpitheliumEvaluator(settings)
                    : kEvaluators.at(static_cast<size_t>(kind))(settings);
  std::optional<Baseline> baseline;
  if (settings.baseline) baseline.emplace(*settings.baseline, task.protocol, kind);
  ResultFolder folder(output.At(output.Folder()), kMetricsFile, InputsOf(task, config, *evaluator));

  const Evaluation evaluation = evaluator->Run(task);
  evaluation.report.WriteTo(folder);
  folder.Write("images.csv", ToCsv(evaluation.images));
  folder.Commit(WithProvenance(evaluation.record, config));
  std::ranges::for_each(evaluation.warnings, LogWarning);
  if (!baseline) return {evaluation.text};
  const std::vector<std::string> shortfalls =
      baseline->Shortfalls(evaluation.figures, settings.tolerance);
  if (!shortfalls.empty())
    LogError(Format("{}: worse than this baseline: {}", settings.baseline.value_or("").string(),
                    Join(shortfalls, "; ")));
  return {evaluation.text, !shortfalls.empty()};
}

}  // namespace cdscore
