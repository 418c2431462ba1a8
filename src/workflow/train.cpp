#include "cdscore/core/text.h"
#include "cdscore/core/version.h"
#include "cdscore/io/table.h"
#include "cdscore/train/trainer.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/models.h"

namespace cdscore {
namespace {

// A model file travels, so it names its data but none of the trainer's paths.
Json Provenance(const Recipe& recipe, const std::vector<TrainingSource>& sources,
                const Json& history) {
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
          {"validation", history.back().at("validation")}};
}

// Figures by data set; when fine-tuning, before and after.
Table ValidationTable(const Json& history) {
  const bool fine_tuned = history.front().at("step") == 0;
  Table table{{"data set", "figure", "after"}};
  if (fine_tuned) table.columns.insert(table.columns.begin() + 2, "before");
  for (const auto& [source, figures] : history.back().at("validation").items()) {
    for (const auto& [name, value] : figures.items()) {
      std::vector<Json>& row = table.rows.emplace_back(std::vector<Json>{source, name});
      if (fine_tuned)
        row.push_back(history.front().at("validation").at(source).value(name, Json()));
      row.push_back(value);
    }
  }
  return table;
}

class TrainCommand : public Command {
 public:
  void Declare(Options& options) override {
    run_.recipe.Declare(options);
    options.Add("from", from_, "A model to fine-tune");
    options.Add("device", run_.device, "Where to train").OneOf({"cpu", "cuda"});
  }

  Outcome Run(const Output& output) override {
    const std::string parent = ResolveSettings();
    std::vector<TrainingSource> sources;
    for (const SourceSettings& settings : run_.recipe.sources) {
      sources.push_back(LoadSource(settings, run_.start.mpp));
    }
    const Json config = Options(*this).Record();
    const Json inputs = {config, parent, Digest(sources)};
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

    auto [model, history] = Train(run_, sources);
    Json provenance = Provenance(run_.recipe, sources, history);
    if (from_)
      provenance["fine_tuned_from"] = {
          {"sha256", parent}, {"provenance", ParseJson(run_.start.provenance, from_->text)}};
    model.provenance = Dump(provenance, -1);
    result.Write("model.safetensors", model.Serialize());
    const Table figures = ValidationTable(history);
    result.Commit({{"history", history}, {"versions", Versions()}, {"config", config}});
    return {(figures.rows.empty() ? "" : ToText(figures)) +
            "Model: " + (output.Folder() / "model.safetensors").string() + "\n"};
  }

 private:
  // Returns the hash of the model to start from, if there is one.
  std::string ResolveSettings() {
    Recipe& recipe = run_.recipe;
    if (recipe.sources.empty()) throw UsageError("train needs data; give --dataset or --config");
    if (recipe.crop % 32 != 0) throw UsageError("crop: must be a multiple of 32");
    for (const auto& [name, threshold] : recipe.thresholds) {
      if (std::ranges::count(ClassNames(), name) == 0) {
        throw UsageError("thresholds: " + Quoted(name) + " is not one of " + Join(ClassNames()));
      }
    }
    if (recipe.phases.empty()) recipe.phases = DefaultPhases(from_.has_value());
    const LoadedModel parent = from_ ? LoadModel(*from_) : LoadedModel();
    run_.start = parent.model;
    run_.start.name = recipe.name;
    if (recipe.stain) run_.start.stain = StainNamed(*recipe.stain);
    return parent.sha256;
  }

  TrainingRun run_;
  std::optional<ModelName> from_;
};

}  // namespace

std::unique_ptr<Command> MakeTrainCommand() { return std::make_unique<TrainCommand>(); }

}  // namespace cdscore
