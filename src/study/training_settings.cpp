#include "cdscore/study/training_settings.h"

#include <algorithm>

namespace cdscore {

void TrainingSettings::Declare(Options& options) {
  recipe.Declare(options);
  start.Declare(options);
  options.Add("teacher", teacher,
              "For likelihood: the compact model that places the cells of images without any");
  nodes.Declare(options);
  options.Add("device", device, "Where to train").OneOf({"cpu", "cuda"});
  options.Add("find_rate", find_rate, "Only run a learning-rate range test, and suggest a rate")
      .Unrecorded();
}

TrainingPlan PlanTraining(TrainingSettings& settings) {
  Recipe& recipe = settings.recipe;
  if (recipe.sources.empty()) throw UsageError("train needs data; give --dataset or --config");
  if (recipe.crop % 32 != 0) throw UsageError("crop: must be a multiple of 32");
  TrainingPlan plan{.run = {.device = settings.device}};
  plan.origin = settings.start.Resolve(plan.run);
  Model& model = plan.run.start;
  for (const auto& [name, threshold] : recipe.thresholds)
    model.Classes().Require(name, "thresholds");

  const Architecture& architecture = model.Design();
  StartingPoint start = StartingPoint::kScratch;
  if (plan.run.parent)
    start = model.weights.empty() ? StartingPoint::kNewHead : StartingPoint::kTrainedModel;
  FillDefaults(recipe, architecture, start);
  if (architecture.imagenet && std::ranges::any_of(recipe.phases, &Phase::quantized))
    throw UsageError(architecture.name + " does not run in int8, so it has no quantized phases");
  if (architecture.kind != Architecture::kLikelihood &&
      std::ranges::any_of(recipe.phases, &Phase::mine_negatives))
    throw UsageError("only the likelihood architecture mines negatives");
  if (architecture.kind == Architecture::kLikelihood) {
    const LoadedModel teacher = LoadModel(settings.teacher, ResultKind::kCells);
    if (teacher.model.Kind() != Architecture::kCompact || teacher.model.own_classes)
      throw UsageError("--teacher must be a compact model of the built-in classes");
    plan.teacher = teacher.model;
    plan.origin["teacher"] = ModelRecord::Of(teacher).ToJson();
  }
  // The paper's, and the one that its candidates are found at.
  if (settings.start.nodes) recipe.thresholds = {{model.Classes().Name(CellClass::kImmune), 0.5}};
  model.name = recipe.name;
  if (recipe.suppression_radius) model.suppression_radius = *recipe.suppression_radius;
  if (recipe.stain) model.stain = StainNamed(*recipe.stain);
  plan.run.recipe = recipe;
  return plan;
}

}  // namespace cdscore
