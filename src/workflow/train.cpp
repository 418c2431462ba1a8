#include "cdscore/core/text.h"
#include "cdscore/core/version.h"
#include "cdscore/io/codecs.h"
#include "cdscore/report/training_report.h"
#include "cdscore/train/starting_weights.h"
#include "cdscore/train/trainer.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/models.h"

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

// Restaining, self-labelling and int8 are made for the compact network's scale and head.
void RequireOwnLabels(const Recipe& recipe, const std::vector<TrainingSource>& sources) {
  if (std::ranges::any_of(recipe.phases, &Phase::quantized))
    throw UsageError("only the compact architecture has quantized phases");
  for (const TrainingSource& source : sources) {
    if (source.settings.restain ||
        std::ranges::any_of(source.train, &TrainingImage::self_labelled)) {
      throw Error(source.settings.path,
                  "needs restaining or self-labelling, which only the compact architecture has; "
                  "give it cells");
    }
  }
}

class TrainCommand : public Command {
 public:
  void Declare(Options& options) override {
    run_.recipe.Declare(options);
    options.Add("from", from_, "A model to fine-tune");
    options.Add("architecture", architecture_, "The network to train from the start [compact]")
        .OneOf({kArchitectureNames.begin(), kArchitectureNames.end()});
    options.Add("backbone", backbone_,
                "ImageNet weights for it on Hugging Face, such as timm/resnet18.a1_in1k");
    options.Add("backbone_file", backbone_file_,
                "The same from a local model.safetensors, which takes precedence");
    options.Add("device", run_.device, "Where to train").OneOf({"cpu", "cuda"});
    options.Add("find_rate", find_rate_, "Only run a learning-rate range test, and suggest a rate")
        .Unrecorded();
  }

  Outcome Run(const Output& output) override {
    const std::string parent = ResolveSettings();
    std::vector<TrainingSource> sources;
    for (const SourceSettings& settings : run_.recipe.sources) {
      sources.push_back(LoadSource(settings, run_.start.mpp));
    }
    NameApart(sources);
    if (!run_.start.IsCompact()) RequireOwnLabels(run_.recipe, sources);
    const Json config = Options(*this).Record();
    const Json inputs = {config, parent, Digest(sources)};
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
    if (from_)
      provenance["fine_tuned_from"] = {
          {"sha256", parent}, {"provenance", ParseJson(run_.start.provenance, from_->text)}};
    if (!run_.backbone.empty())
      provenance["backbone"] = {{"name", backbone_.value_or(run_.backbone.filename())},
                                {"sha256", parent}};
    model.provenance = Dump(provenance, -1);
    result.Write("model.safetensors", model.Serialize());
    const Table figures = ValidationTable(history, kept);
    TrainingReport(model.name, history, kept).WriteTo(result);
    result.Commit({{"kept_step", kept.at("step")},
                   {"history", history},
                   {"versions", Versions()},
                   {"config", config}});
    return {(figures.rows.empty() ? "" : ToText(figures)) +
            "Model: " + (output.Folder() / "model.safetensors").string() + "\n"};
  }

 private:
  Outcome FindRate(std::vector<TrainingSource>& sources, ResultFolder result,
                   const Json& config) const {
    std::vector<Point> losses = TestRates(run_, sources);
    const double suggestion = std::ranges::min(losses, {}, &Point::y).x / 10;
    const std::string advice = "Suggested learning_rate: " + FormatNumber(suggestion, 7) +
                               ", a tenth of the rate with the least loss.";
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

  LoadedModel Parent(const ModelName& name) const {
    if (architecture_ || backbone_ || backbone_file_)
      throw UsageError("--from brings its own architecture and backbone");
    return LoadModel(name);
  }

  // It has no weights yet. The hash is that of its backbone's file, if it has one.
  LoadedModel NewModel() {
    const std::string name = architecture_.value_or(kArchitectureNames[0]);
    const Architecture& architecture = ArchitectureNamed(name);
    if (backbone_file_ || backbone_)
      run_.backbone =
          backbone_file_ ? *backbone_file_ : FetchFromHuggingFace(backbone_.value_or(""));
    return {{.architecture = name,
             .mpp = architecture.mpp,
             .suppression_radius = architecture.suppression_radius},
            run_.backbone.empty() ? "" : Sha256(ReadBytes(run_.backbone))};
  }

  // Returns the hash of the weights to start from, if there are any.
  std::string ResolveSettings() {
    Recipe& recipe = run_.recipe;
    if (recipe.sources.empty()) throw UsageError("train needs data; give --dataset or --config");
    if (recipe.crop % 32 != 0) throw UsageError("crop: must be a multiple of 32");
    for (const auto& [name, threshold] : recipe.thresholds) {
      if (std::ranges::count(ClassNames(), name) == 0) {
        throw UsageError("thresholds: " + Quoted(name) + " is not one of " + Join(ClassNames()));
      }
    }

    const LoadedModel parent = from_ ? Parent(*from_) : NewModel();
    run_.start = parent.model;
    if (recipe.phases.empty())
      recipe.phases = DefaultPhases(from_.has_value(), run_.start.IsCompact());
    run_.start.name = recipe.name;
    if (recipe.suppression_radius) run_.start.suppression_radius = *recipe.suppression_radius;
    if (recipe.stain) run_.start.stain = StainNamed(*recipe.stain);
    return parent.sha256;
  }

  TrainingRun run_;
  std::optional<ModelName> from_;
  std::optional<std::string> architecture_;
  std::optional<std::string> backbone_;
  std::optional<fs::path> backbone_file_;
  bool find_rate_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeTrainCommand() { return std::make_unique<TrainCommand>(); }

}  // namespace cdscore
