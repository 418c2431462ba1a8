#include "cdscore/core/text.h"

#include "cdscore/core/version.h"
#include "cdscore/io/log.h"
#include "cdscore/report/node_report.h"
#include "cdscore/report/training_report.h"
#include "cdscore/train/self_label.h"
#include "cdscore/train/trainer.h"
#include "cdscore/train/unmarked_classes.h"
#include "cdscore/train/verdict.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/node_recipe.h"
#include "cdscore/workflow/training_start.h"

#include <algorithm>

namespace cdscore {
namespace {

// A model file travels, so it names its data but none of the trainer's paths.
Json Provenance(const Recipe& recipe, const std::vector<TrainingSource>& sources,
                const Json& kept) {
  Json schedule = RecordOf(recipe);
  Json data = Json::array();
  for (const TrainingSource& source : sources) {
    Json entry = {{"name", source.name},
                  {"training_images", source.train.size()},
                  {"validation_images", source.validation.size()}};
    entry.update(RecordOf(source.settings));
    entry.erase("path");
    data.push_back(entry);
  }
  schedule["dataset"] = data;
  return {{"trained_by", "cdscore " + Version()},
          {"recipe", schedule},
          {"validation", kept.at("validation")}};
}

// Figures are kept by name, and one data set may serve twice, as with two raters.
void NameApart(std::vector<TrainingSource>& sources) {
  std::map<std::string, int> uses;
  for (TrainingSource& source : sources) {
    if (const int use = ++uses[source.name]; use > 1) source.name += " " + std::to_string(use);
  }
}

// Restaining is made for the compact network's scale, and counts place only immune cells on IHC.
void RequireUsable(const TrainingSource& source, Architecture::Kind kind) {
  if (source.settings.restain && kind != Architecture::kCompact)
    throw Error(source.settings.path,
                "is to be restained, which only the compact architecture does; give it IHC");
  if (std::ranges::any_of(source.train, &TrainingImage::self_labelled) &&
      kind != Architecture::kCompact && kind != Architecture::kLikelihood)
    throw Error(source.settings.path,
                "has images without labels, which this architecture cannot learn from; give them "
                "cells or masks");
}

class TrainCommand : public Command {
 public:
  void Declare(Options& options) override {
    run_.recipe.Declare(options);
    start_.Declare(options);
    options.Add("teacher", teacher_,
                "For likelihood: the compact model that places the cells of images without any");
    nodes_.Declare(options);
    options.Add("device", run_.device, "Where to train").OneOf({"cpu", "cuda"});
    options.Add("find_rate", find_rate_, "Only run a learning-rate range test, and suggest a rate")
        .Unrecorded();
  }

  Outcome Run(const Output& output) override {
    const Json origin = ResolveSettings();
    std::optional<NodeData> node_data;
    if (start_.nodes) node_data = nodes_.Load(run_.recipe);
    std::vector<TrainingSource> sources =
        node_data ? std::vector{UnetSource(*node_data)} : LoadSources();
    if (node_data) sources[0].settings = run_.recipe.sources[0];
    std::vector<std::string> warnings = NoteMissingLabels(sources);
    std::ranges::for_each(warnings, LogWarning);
    const Json config = Options(*this).Record();
    const Json inputs = {config, origin, Digest(sources)};
    if (find_rate_)
      return FindRate(sources, ResultFolder(output.At(output.Folder()), "rates.json", inputs),
                      config);
    run_.digest = ResultFolder::Digest(inputs);
    run_.checkpoint = output.Folder() / "checkpoint.safetensors";
    if (!output.force && fs::exists(run_.checkpoint) &&
        CheckpointDigest(run_.checkpoint) != run_.digest) {
      throw Error(
          run_.checkpoint,
          "is from other data or settings; choose another --out, or replace it with --force");
    }
    fs::create_directories(output.Folder());
    ResultFolder result(output.At(output.Folder()), "training.json", inputs);

    auto [model, history, kept] = Train(run_, sources);
    Json provenance = Provenance(run_.recipe, sources, kept);
    provenance.update(origin);
    FineTuningVerdict verdict;
    if (!run_.start.weights.empty())
      verdict = FineTuningVerdict::Of(history.front().at("validation"), kept.at("validation"));
    Page report = TrainingReport(model.name, history, kept, verdict.text, warnings);
    Json record = {{"kept_step", kept.at("step")},
                   {"better_than_start", verdict.better ? Json(*verdict.better) : Json()},
                   {"warnings", warnings},
                   {"history", history}};
    if (node_data) {
      AddScorerSearch(report, provenance["scorer"] = record["scorer"] =
                                  AddScorer(model, *node_data, nodes_.grid, run_.device));
    }
    model.provenance = Dump(provenance, -1);
    result.Write("model.safetensors", model.Serialize());
    const Table figures = ValidationTable(history, kept);
    report.WriteTo(result);
    record.update({{"versions", Versions()}, {"config", config}});
    result.Commit(record);
    return {(figures.rows.empty() ? "" : ToText(figures)) +
            (verdict.text.empty() ? "" : verdict.text + "\n") +
            "Model: " + (output.Folder() / "model.safetensors").string() + "\n"};
  }

 private:
  Outcome FindRate(std::vector<TrainingSource>& sources, ResultFolder result,
                   const Json& config) const {
    std::vector<Point> losses = TestRates(run_, sources);
    const double suggestion = std::ranges::min(losses, {}, &Point::y).x / 10;
    const std::string advice =
        Format("Suggested learning_rate: {}, a tenth of the rate with the least loss.",
               FormatNumber(suggestion, 7));
    for (Point& loss : losses) loss.x = std::log10(loss.x);
    Page page("Learning-rate range test", advice);
    page.AddPlot({"Learning rate (log10)",
                  "Loss",
                  {{.points = losses}},
                  {{std::log10(suggestion), "suggested"}}},
                 "", "plots/rates");
    page.WriteTo(result, "rates.html");
    result.Commit({{"suggested_learning_rate", suggestion}, {"config", config}});
    return {advice + "\n"};
  }

  // Returns what to tell the user.
  std::vector<std::string> NoteMissingLabels(std::vector<TrainingSource>& sources) const {
    std::vector<std::string> warnings;
    if (run_.start.FindsOnlyImmune() || !run_.recipe.keep_unmarked) return warnings;
    if (!run_.parent) {
      for (const std::string& name : ClassesWithoutLabels(sources)) {
        warnings.push_back(Format(
            "No cell is labelled {}, so this model will find none. To keep that class, fine-tune a "
            "model with --from.",
            name));
      }
      return warnings;
    }
    for (TrainingSource& source : sources) {
      const std::vector<std::string> unmarked =
          NoteUnmarkedClasses(source, *run_.parent, run_.device);
      if (unmarked.empty()) continue;
      warnings.push_back(Format(
          "{} leaves the {} cells unmarked. The model keeps what it knew of them, and no figure "
          "here judges them.",
          source.name, Join(unmarked, " and ")));
    }
    return warnings;
  }

  std::vector<TrainingSource> LoadSources() const {
    std::vector<TrainingSource> sources;
    for (const SourceSettings& settings : run_.recipe.sources)
      RequireUsable(sources.emplace_back(LoadSource(settings, run_.start)), run_.start.Kind());
    NameApart(sources);
    if (teacher_model_) LabelByTeacher(sources, *teacher_model_, run_.device);
    return sources;
  }

  // Returns the files that the run starts from, with their hashes.
  Json ResolveSettings() {
    Recipe& recipe = run_.recipe;
    if (recipe.sources.empty()) throw UsageError("train needs data; give --dataset or --config");
    if (recipe.crop % 32 != 0) throw UsageError("crop: must be a multiple of 32");
    for (const auto& [name, threshold] : recipe.thresholds) {
      if (std::ranges::count(ClassNames(), name) == 0) {
        throw UsageError(
            Format("thresholds: {} is not one of {}", Quoted(name), Join(ClassNames())));
      }
    }

    Json origin = start_.Resolve(run_);
    const Architecture& architecture = ArchitectureNamed(run_.start.architecture);
    FillDefaults(recipe, architecture, start_.from.has_value());
    if (architecture.imagenet && std::ranges::any_of(recipe.phases, &Phase::quantized))
      throw UsageError(architecture.name + " does not run in int8, so it has no quantized phases");
    if (architecture.kind != Architecture::kLikelihood &&
        std::ranges::any_of(recipe.phases, &Phase::mine_negatives))
      throw UsageError("only the likelihood architecture mines negatives");
    if (architecture.kind == Architecture::kLikelihood) {
      const LoadedModel teacher = LoadModel(teacher_, Task::kCells);
      if (teacher.model.Kind() != Architecture::kCompact)
        throw UsageError("--teacher must be a compact model");
      teacher_model_ = teacher.model;
      origin["teacher"] = Describe(teacher);
    }
    // The paper's, and the one that its candidates are found at.
    if (start_.nodes) recipe.thresholds = {{Name(CellClass::kImmune), 0.5}};
    run_.start.name = recipe.name;
    if (recipe.suppression_radius) run_.start.suppression_radius = *recipe.suppression_radius;
    if (recipe.stain) run_.start.stain = StainNamed(*recipe.stain);
    return origin;
  }

  TrainingRun run_;
  TrainingStart start_;
  NodeRecipe nodes_;
  ModelName teacher_{"ihc"};
  std::optional<Model> teacher_model_;
  bool find_rate_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeTrainCommand() { return std::make_unique<TrainCommand>(); }

}  // namespace cdscore
