#include <numeric>

#include "cdscore/core/text.h"
#include "cdscore/dataset/zenodo.h"
#include "cdscore/io/log.h"
#include "cdscore/metrics/baseline.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/evaluation_case.h"
#include "cdscore/workflow/many_slides.h"

namespace cdscore {
namespace {

using Results = std::vector<CaseResult>;

std::map<std::string, Outcomes> AddUpBy(std::string DatasetEntry::* key,
                                        const std::vector<EvaluationCase>& cases,
                                        const Results& results) {
  std::map<std::string, Outcomes> sums;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!(cases[i].entry.*key).empty()) sums[cases[i].entry.*key] += results[i].outcomes;
  }
  return sums;
}

class EvaluateCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("truth", truth_, "The true cells: a file, or a folder of files");
    options.Add("pred", predictions_,
                "The predicted cells: a file, a result folder, or a folder of either");
    options.Add("dataset", dataset_,
                "A manifest or folder of labelled images, on which a model is run");
    options.Add("split", split_, "The data set's split [test, if it has splits]")
        .OneOf({"train", "val", "test", "all"});
    comparison_.Declare(options);
    labels_.Declare(options);
    finder_.Declare(options);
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
    if (predictions_ && !finder_.models.empty())
      throw UsageError("--model makes predictions, so it does not go with --pred");
    const Json config = Options(*this).Record();
    const std::vector<EvaluationCase> cases = dataset_ ? DatasetCases(*dataset_) : FileCases();
    std::optional<CellFinder> finder;
    if (!predictions_) finder.emplace(finder_);
    Json protocol = {{"radius_um", comparison_.radius.value},
                     {"matching", comparison_.matching},
                     {"split", split_ ? Json(*split_) : Json()}};
    std::optional<Baseline> baseline;
    if (baseline_) baseline.emplace(*baseline_, protocol);
    ResultFolder result(output.At(output.Folder()), "metrics.json", Inputs(config, cases, finder));

    CaseContext context{comparison_, labels_, finder ? &*finder : nullptr};
    if (truth_ && comparison_.frame.slide)
      context.frame = comparison_.frame.Resolve({}, comparison_.qupath_crop);
    Results results = EvaluateAll(cases, context);
    Outcomes pooled;
    for (const CaseResult& one : results) pooled += one.outcomes;
    Json metrics = Metrics(cases, results, pooled, std::move(protocol));
    metrics.update({{"warnings", warnings_}, {"versions", Versions()}, {"config", config}});
    EvaluationReport(metrics, pooled, WorstFields(cases, results)).WriteTo(result);
    result.Write("images.csv", ToCsv(BreakdownTable(metrics.at("per_image"))));
    result.Commit(metrics);

    std::ranges::for_each(warnings_, LogWarning);
    const std::vector<std::string> shortfalls =
        baseline ? baseline->Shortfalls(metrics, tolerance_) : std::vector<std::string>();
    if (!shortfalls.empty())
      LogError(baseline_.value_or("").string() +
               ": worse than this baseline: " + Join(shortfalls, "; "));
    const Table paper = PaperTable(metrics);
    return {ToText(HeadlineTable(metrics)) + (paper.rows.empty() ? "" : "\n" + ToText(paper)) +
                "\n" + ProtocolText(metrics.at("protocol")) + "\n",
            !shortfalls.empty()};
  }

 private:
  std::vector<EvaluationCase> FileCases() {
    std::vector<EvaluationCase> cases;
    for (const CellFiles& image : PairCellFiles({truth_.value_or(""), predictions_.value_or("")},
                                                comparison_.regions, false, warnings_)) {
      cases.push_back({{.name = image.name,
                        .group = image.name,
                        .cells = image.files[0],
                        .regions = image.fields},
                       image.files[1]});
    }
    return cases;
  }

  std::vector<EvaluationCase> DatasetCases(const fs::path& path) {
    if (comparison_.frame.slide)
      throw UsageError("a data set names its own images, so --slide does not go with --dataset");
    const Dataset dataset = ReadDataset(path, labels_, comparison_.frame.mpp);
    is_zenodo_ = dataset.is_zenodo;
    const bool has_splits = std::ranges::any_of(
        dataset.entries, [](const DatasetEntry& entry) { return !entry.split.empty(); });
    split_ = split_.value_or(has_splits ? "test" : "all");
    const FileOrFolder predictions(predictions_, AnnotationFolder::kFilesAndResults);
    const FileOrFolder regions(comparison_.regions, AnnotationFolder::kFilesOnly);
    std::vector<EvaluationCase> cases;
    int unassigned = 0;
    for (DatasetEntry entry : dataset.entries) {
      unassigned += entry.split.empty() && split_ != "all" ? 1 : 0;
      if (split_ != "all" && entry.split != split_) continue;
      entry.regions = regions.For(entry.name, entry.image).value_or(entry.regions);
      cases.push_back({entry, predictions.For(entry.name, entry.image).value_or("")});
    }
    if (cases.empty())
      throw Error(path,
                  "has no images in the split " + split_.value_or("") + "; choose another --split");
    if (unassigned > 0)
      warnings_.push_back(std::to_string(unassigned) +
                          " images belong to no split, and are left out; --split all takes them.");
    if (cases.size() > 1 && predictions_ && !IsFolderOfAnnotations(*predictions_))
      throw UsageError("with a data set, --pred must be a folder");
    return cases;
  }

  static Json Inputs(const Json& config, const std::vector<EvaluationCase>& cases,
                     const std::optional<CellFinder>& finder) {
    Json inputs = {config, finder ? finder->Identity() : Json()};
    for (const auto& [entry, predictions] : cases) {
      inputs.push_back({Fingerprints({entry.image, entry.cells, entry.regions, predictions}),
                        entry.count.value_or(-1), entry.mpp.value_or(Mpp()).value, entry.group});
    }
    return inputs;
  }

  static Results EvaluateAll(const std::vector<EvaluationCase>& cases, const CaseContext& context) {
    std::vector<fs::path> files;
    files.reserve(cases.size());
    for (const auto& [entry, predictions] : cases)
      files.push_back(entry.image.empty() ? entry.cells : entry.image);
    Results results(cases.size());
    ForEachSlide(files,
                 [&](size_t i, bool /*alone*/) { results[i] = EvaluateCase(cases[i], context); });
    return results;
  }

  Json Metrics(const std::vector<EvaluationCase>& cases, const Results& results,
               const Outcomes& pooled, Json protocol) {
    const Completeness complete = labels_.CompleteClasses();
    const auto named = [&](const std::string& name, const Outcomes& outcomes) {
      Json entry = {{"name", name}};
      entry.update(FiguresOf(outcomes, complete));
      return entry;
    };
    Json per_group;
    std::vector<Outcomes> groups;
    for (const auto& [name, outcomes] : AddUpBy(&DatasetEntry::group, cases, results))
      per_group.push_back(named(name, groups.emplace_back(outcomes)));
    protocol.update({{"images", cases.size()},
                     {"groups", groups.size()},
                     {"within_fields", !cases[0].entry.regions.empty()},
                     {"complete_classes", labels_.complete},
                     {"bootstrap_draws", kBootstrapDraws},
                     {"model", results[0].model}});
    Json metrics = FiguresOf(pooled, complete);
    metrics.update({{"intervals", BootstrapIntervals(groups, complete)},
                    {"protocol", protocol},
                    {"per_group", per_group}});
    for (const auto& [name, outcomes] : AddUpBy(&DatasetEntry::stratum, cases, results)) {
      Json& entry = metrics["per_indication"].emplace_back(named(name, outcomes));
      const std::optional<PerClass<double>> published =
          is_zenodo_ ? PublishedAp(name) : std::nullopt;
      for (int i = 0; published && i < kClassCount; ++i)
        entry["paper_ap"][Name(kClasses[i])] = (*published)[i];
    }
    std::vector<std::string> unlike_the_paper;
    for (size_t i = 0; i < cases.size(); ++i) {
      const std::string& name = cases[i].entry.name;
      metrics["per_image"].push_back(named(name, results[i].outcomes));
      if (is_zenodo_ &&
          PublishedImmuneCount(name).value_or(results[i].true_immune) != results[i].true_immune)
        unlike_the_paper.push_back(name);
    }
    if (!unlike_the_paper.empty())
      warnings_.push_back("The CD3+ count differs from the paper's Table A.1 in " +
                          Join(unlike_the_paper) + ".");
    if (pooled.unscored)
      warnings_.emplace_back("Not every prediction has a score, so there is no AP.");
    return metrics;
  }

  std::vector<ErrorField> WorstFields(const std::vector<EvaluationCase>& cases,
                                      const Results& results) const {
    constexpr size_t kShown = 6;
    std::vector<size_t> order(cases.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](size_t i) { return results[i].worst.errors; });
    std::vector<ErrorField> fields;
    for (const size_t i : order) {
      if (fields.size() == kShown || results[i].worst.errors == 0) break;
      Snapshot& snapshot = fields.emplace_back(results[i].worst).snapshot;
      const fs::path image = cases.size() == 1
                                 ? comparison_.frame.slide.value_or(cases[i].entry.image)
                                 : cases[i].entry.image;
      if (!image.empty()) snapshot = Snapshot::Of(Slide(image), snapshot.extent, 700);
    }
    return fields;
  }

  std::optional<fs::path> truth_;
  std::optional<fs::path> predictions_;
  std::optional<fs::path> dataset_;
  std::optional<std::string> split_;
  ComparisonSettings comparison_;
  LabelSettings labels_;
  FinderSettings finder_;
  std::optional<fs::path> baseline_;
  double tolerance_ = 0.01;

  bool is_zenodo_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace

std::unique_ptr<Command> MakeEvaluateCommand() { return std::make_unique<EvaluateCommand>(); }

}  // namespace cdscore
