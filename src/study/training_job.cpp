#include "cdscore/study/training_job.h"

#include <algorithm>
#include <map>

#include "cdscore/core/format.h"
#include "cdscore/core/version.h"
#include "cdscore/io/log.h"
#include "cdscore/report/node_report.h"
#include "cdscore/report/training_report.h"
#include "cdscore/result/versions.h"
#include "cdscore/train/self_label.h"
#include "cdscore/train/unmarked_classes.h"
#include "cdscore/train/verdict.h"

namespace cdscore {
namespace {

// A model file travels, so it names its data but none of the trainer's paths.
Json ModelProvenance(const Recipe& recipe, const std::vector<TrainingSource>& sources,
                     const Epoch& kept) {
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
          {"validation", ValidationRecord(kept.validation)}};
}

// Figures are kept by name, and one data set may serve twice, as with two raters.
void NameApart(std::vector<TrainingSource>& sources) {
  std::map<std::string, int> uses;
  for (TrainingSource& source : sources) {
    if (const int use = ++uses[source.name]; use > 1) source.name += " " + std::to_string(use);
  }
}

// Restaining is made for the compact network's scale, and counts place only immune cells on IHC.
void RequireUsable(const TrainingSource& source, const Model& model) {
  const Architecture::Kind kind = model.Kind();
  const bool has_unlabelled = std::ranges::any_of(source.train, &TrainingImage::self_labelled);
  if (model.own_classes &&
      (source.settings.restain || source.settings.brown_nuclei || has_unlabelled))
    throw Error(source.settings.path,
                "is to be painted or has images without cells, which only the built-in classes "
                "can learn from");
  if (source.settings.restain && kind != Architecture::kCompact && !model.Design().maps_epithelium)
    throw Error(source.settings.path,
                "is to be restained, which only the compact architecture does; give it IHC");
  if (has_unlabelled && kind != Architecture::kCompact && kind != Architecture::kLikelihood)
    throw Error(source.settings.path,
                "has images without labels, which this architecture cannot learn from; give them "
                "cells or masks");
}

std::vector<TrainingSource> LoadSources(const TrainingPlan& plan) {
  const TrainingRun& run = plan.run;
  std::vector<TrainingSource> sources;
  for (const SourceSettings& settings : run.recipe.sources) {
    sources.push_back(LoadSource(settings, run.start));
    RequireUsable(sources.back(), run.start);
  }
  NameApart(sources);
  if (plan.teacher) LabelByTeacher(sources, *plan.teacher, run.device);
  return sources;
}

// Returns what to tell the user.
std::vector<std::string> NoteMissingLabels(const TrainingRun& run,
                                           std::vector<TrainingSource>& sources) {
  std::vector<std::string> warnings;
  if (run.start.GivesMap() || !run.recipe.keep_unmarked) return warnings;
  if (!run.parent || run.parent->Classes() != run.start.Classes()) {
    for (const std::string& name : ClassesWithoutLabels(sources, run.start.Classes())) {
      warnings.push_back(
          Format("No cell is labelled {}, so this model will find none. To keep that class, "
                 "fine-tune a model that has it, with --from and the same classes.",
                 name));
    }
    return warnings;
  }
  for (TrainingSource& source : sources) {
    const std::vector<std::string> unmarked = NoteUnmarkedClasses(source, *run.parent, run.device);
    if (unmarked.empty()) continue;
    warnings.push_back(Format(
        "{} leaves the {} cells unmarked. The model keeps what it knew of them, and no figure "
        "here judges them.",
        source.name, Join(unmarked, " and ")));
  }
  return warnings;
}

Outcome FindRate(const TrainingRun& run, std::vector<TrainingSource>& sources, ResultFolder result,
                 const Json& config) {
  std::vector<Point> losses = TestRates(run, sources);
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

}  // namespace

Outcome TrainModel(TrainingSettings settings, const Output& output) {
  TrainingPlan plan = PlanTraining(settings);
  TrainingRun& run = plan.run;
  std::optional<NodeData> node_data;
  if (settings.start.nodes) node_data = settings.nodes.Load(run.recipe);
  std::vector<TrainingSource> sources =
      node_data ? std::vector{UnetSource(*node_data)} : LoadSources(plan);
  if (node_data) sources[0].settings = run.recipe.sources[0];
  const std::vector<std::string> warnings = NoteMissingLabels(run, sources);
  std::ranges::for_each(warnings, LogWarning);

  const Json config = RecordOf(settings);
  const Json inputs = {config, plan.origin, Digest(sources, run.start.Classes())};
  if (settings.find_rate)
    return FindRate(run, sources, ResultFolder(output.At(output.Folder()), "rates.json", inputs),
                    config);
  run.digest = ResultFolder::Digest(inputs);
  run.checkpoint = output.Folder() / "checkpoint.safetensors";
  if (!output.force && fs::exists(run.checkpoint) && CheckpointDigest(run.checkpoint) != run.digest)
    throw Error(run.checkpoint,
                "is from other data or settings; choose another --out, or replace it with --force");
  fs::create_directories(output.Folder());
  ResultFolder folder(output.At(output.Folder()), kTrainingFile, inputs);

  auto [model, history, kept] = Train(run, sources);
  Json provenance = ModelProvenance(run.recipe, sources, kept);
  provenance.update(plan.origin);
  FineTuningVerdict verdict;
  if (!run.start.weights.empty())
    verdict = FineTuningVerdict::Of(history.front().validation, kept.validation);
  Page report = TrainingReport(model.name, history, kept, verdict.text, warnings);
  Json record = {{"kept_step", kept.step},
                 {"better_than_start", OrNull(verdict.better)},
                 {"warnings", warnings},
                 {"history", HistoryRecord(history)}};
  if (node_data) {
    const ScorerSearch search = AddScorer(model, *node_data, settings.nodes.grid, run.device);
    AddScorerSearch(report, search);
    provenance["scorer"] = search.ToJson();
    record["scorer"] = search.ToJson();
  }
  model.provenance = Dump(provenance, -1);
  folder.Write(kModelFile, model.Serialize());
  report.WriteTo(folder);
  folder.Commit(WithProvenance(record, config));

  std::string text;
  if (const Table figures = ValidationTable(history, kept); !figures.rows.empty())
    text += ToText(figures);
  if (!verdict.text.empty()) text += verdict.text + "\n";
  return {Format("{}Model: {}\n", text, (output.Folder() / kModelFile).string())};
}

}  // namespace cdscore
