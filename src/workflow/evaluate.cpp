#include <set>

#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/metrics/baseline.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/spatial/detection.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/evaluator.h"
#include "cdscore/workflow/pairing.h"

#include <algorithm>

namespace cdscore {
namespace {

// What the predictions are, by the method, the model or the first result.
Task TaskOf(const EvaluationSettings& settings, const std::optional<fs::path>& predictions) {
  if (!predictions) {
    if (settings.area.method) return Task::kLymphocyteArea;
    return settings.finder.models.empty() ? Task::kCells
                                          : LoadModel(settings.finder.models[0]).model.Purpose();
  }
  fs::path first = FoundFileOf(*predictions);
  if (IsFolderOfAnnotations(*predictions)) {
    const AnnotationFolder folder(*predictions, AnnotationFolder::kPredictions);
    if (!folder.Names().empty()) first = folder.Require(folder.Names()[0], *predictions);
  }
  return first.filename() == kMaskFile    ? Task::kLymphocyteArea
         : first.filename() == kNodesFile ? Task::kNodes
                                          : Task::kCells;
}

class EvaluateCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("truth", truth_,
                "The true cells or marks: a file, or a folder of files; or a PNG mask");
    options.Add("pred", predictions_,
                "The predictions: a file of cells, a result folder, or a folder of either");
    options.Add("dataset", dataset_,
                "A manifest or folder of labelled images, on which a model is run");
    options.Add("split", split_, "The data set's split [test, if it has splits]")
        .OneOf({"train", "val", "test", "all"});
    settings_.comparison.Declare(options);
    settings_.labels.Declare(options);
    settings_.finder.Declare(options);
    settings_.area.Declare(options, "Judge this method of stain, and not a detector");
    settings_.nodes.Declare(options);
    options.Add("baseline", baseline_, "An earlier metrics.json; exit 1 if a figure is now worse")
        .Unrecorded();
    options.Add("tolerance", tolerance_, "How much worse than the baseline is still as good")
        .Within(0, 1)
        .Unrecorded();
  }

  Outcome Run(const Output& output) override {
    if (dataset_.has_value() == truth_.has_value() || (truth_ && !predictions_)) {
      throw UsageError("evaluate needs either --truth with --pred, or --dataset");
    }
    if (predictions_ && (!settings_.finder.models.empty() || settings_.area.method))
      throw UsageError("--model and --method make predictions, so they do not go with --pred");
    const Json config = Options(*this).Record();
    settings_.predicts = !predictions_;
    const Task kind = TaskOf(settings_, predictions_);
    task_.cases = dataset_ ? DatasetCases(*dataset_, kind) : FileCases();
    const std::unique_ptr<Evaluator> evaluator = kind == Task::kCells ? MakeCellEvaluator(settings_)
                                                 : kind == Task::kNodes
                                                     ? MakeNodeEvaluator(settings_)
                                                     : MakeMaskEvaluator(settings_);
    task_.protocol = Protocol(kind);
    std::optional<Baseline> baseline;
    if (baseline_) baseline.emplace(*baseline_, task_.protocol);
    ResultFolder result(output.At(output.Folder()), "metrics.json", Inputs(config, *evaluator));

    auto [metrics, report, images, text] = evaluator->Run(task_);
    metrics.update({{"versions", Versions()}, {"config", config}});
    report.WriteTo(result);
    result.Write("images.csv", ToCsv(images));
    result.Commit(metrics);
    for (const Json& warning : metrics.at("warnings")) LogWarning(Display(warning));
    const std::vector<std::string> shortfalls =
        baseline ? baseline->Shortfalls(metrics, tolerance_) : std::vector<std::string>();
    if (!shortfalls.empty())
      LogError(Format("{}: worse than this baseline: {}", baseline_.value_or("").string(),
                      Join(shortfalls, "; ")));
    return {text, !shortfalls.empty()};
  }

 private:
  std::vector<EvaluationCase> FileCases() {
    std::vector<EvaluationCase> cases;
    for (const CellFiles& image :
         PairCellFiles({truth_.value_or(""), predictions_.value_or("")},
                       settings_.comparison.regions, false, task_.warnings)) {
      DatasetEntry entry{.name = image.name, .group = image.name, .regions = image.fields};
      (Lower(image.files[0].extension().string()) == ".png" ? entry.mask : entry.cells) =
          image.files[0];
      cases.push_back({entry, image.files[1]});
    }
    return cases;
  }

  std::vector<EvaluationCase> DatasetCases(const fs::path& path, Task kind) {
    if (settings_.comparison.frame.slide)
      throw UsageError("a data set names its own images, so --slide does not go with --dataset");
    Dataset dataset = kind == Task::kNodes
                          ? settings_.nodes.ReadDataset(path, settings_.comparison.frame.mpp)
                          : ReadDataset(path, settings_.labels, settings_.comparison.frame.mpp);
    task_.is_zenodo = dataset.is_zenodo;
    const bool has_splits = std::ranges::any_of(
        dataset.entries, [](const DatasetEntry& entry) { return !entry.split.empty(); });
    split_ = split_.value_or(has_splits ? "test" : "all");
    const FileOrFolder predictions(predictions_, AnnotationFolder::kPredictions);
    const FileOrFolder regions(settings_.comparison.regions, AnnotationFolder::kOutlines);
    std::vector<EvaluationCase> cases;
    int unassigned = 0;
    for (DatasetEntry entry : dataset.entries) {
      unassigned += entry.split.empty() && split_ != "all" ? 1 : 0;
      if (split_ != "all" && entry.split != split_) continue;
      entry.regions = regions.For(entry.name, entry.image).value_or(entry.regions);
      cases.push_back({entry, predictions.For(entry.name, entry.image).value_or("")});
    }
    if (cases.empty())
      throw Error(path, Format("has no images in the split {}; choose another --split",
                               split_.value_or("")));
    if (unassigned > 0)
      task_.warnings.push_back(Format(
          "{} images belong to no split, and are left out; --split all takes them.", unassigned));
    if (cases.size() > 1 && predictions_ && !IsFolderOfAnnotations(*predictions_))
      throw UsageError("with a data set, --pred must be a folder");
    return cases;
  }

  Json Protocol(Task kind) const {
    std::set<std::string> groups;
    for (const EvaluationCase& image : task_.cases) groups.insert(image.entry.group);
    Json protocol = {{"split", split_ ? Json(*split_) : Json()},
                     {"images", task_.cases.size()},
                     {"groups", groups.size()},
                     {"bootstrap_draws", kBootstrapDraws}};
    if (kind == Task::kCells)
      protocol.update({{"radius_um", settings_.comparison.radius.value},
                       {"matching", settings_.comparison.matching}});
    if (kind != Task::kNodes) protocol["within_fields"] = !task_.cases[0].entry.regions.empty();
    return protocol;
  }

  Json Inputs(const Json& config, const Evaluator& evaluator) const {
    Json inputs = {config, evaluator.Identity()};
    for (const auto& [entry, predictions] : task_.cases) {
      inputs.push_back(
          {Fingerprints({entry.image, entry.cells, entry.mask, entry.regions, predictions}),
           entry.count.value_or(-1), entry.mpp.value_or(Mpp()).value, entry.group});
    }
    return inputs;
  }

  std::optional<fs::path> truth_;
  std::optional<fs::path> predictions_;
  std::optional<fs::path> dataset_;
  std::optional<std::string> split_;
  EvaluationSettings settings_;
  std::optional<fs::path> baseline_;
  double tolerance_ = 0.01;

  EvaluationTask task_;
};

}  // namespace

std::unique_ptr<Command> MakeEvaluateCommand() { return std::make_unique<EvaluateCommand>(); }

}  // namespace cdscore
