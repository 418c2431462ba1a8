#include "cdscore/train/recipe.h"

#include "cdscore/dataset/texture.h"

namespace cdscore {
namespace {

std::vector<Phase> DefaultPhases(const Architecture& architecture, StartingPoint start) {
  if (start == StartingPoint::kNewHead) {
    return {{.steps = 1500, .learning_rate = 2e-3, .backbone_rate_share = 0.3},
            {.steps = 250, .learning_rate = 5e-5, .quantized = true}};
  }
  const bool fine_tuning = start == StartingPoint::kTrainedModel;
  if (architecture.kind == Architecture::kRetinaNet) {
    // The paper's two stages, in epochs of 313 batches; it fine-tunes with the first alone.
    const Phase heads{
        .steps = 5 * 313, .learning_rate = 5e-4, .backbone_rate_share = 0, .pyramid_rate_share = 0};
    if (fine_tuning) return {heads};
    return {heads,
            {.steps = 50 * 313,
             .learning_rate = 1e-4,
             .backbone_rate_share = 0.5,
             .pyramid_rate_share = 0.7}};
  }
  if (architecture.imagenet) return {{.steps = fine_tuning ? 750 : 5000, .learning_rate = 1e-4}};
  if (fine_tuning) {
    return {{.steps = 750, .learning_rate = 3e-4, .backbone_rate_share = 0.3, .quantized = true}};
  }
  if (architecture.kind == Architecture::kLikelihood)
    return {{.steps = 2000, .learning_rate = 0.01},
            {.steps = 2000, .learning_rate = 0.01, .mine_negatives = true}};
  if (architecture.kind == Architecture::kUnet) return {{.steps = 3000, .learning_rate = 3e-3}};
  return {{.steps = 5000, .learning_rate = 4e-3, .self_label = false},
          {.steps = 3000, .learning_rate = 2e-3},
          {.steps = 500, .learning_rate = 5e-5, .quantized = true}};
}

}  // namespace

void SourceSettings::Declare(Options& options) {
  options.Add("path", path, "A manifest, a folder or an image").Positional();
  labels.Declare(options);
  options.Add("mpp", mpp, "The resolution in um/px; overrules the manifest");
  options.Add("share", share, "Its weight in a batch; 0 only validates").Within(0, 1e6);
  options.Add("restain", restain, "The images are H&E, and are restained as IHC");
  options.Add("brown_nuclei", brown_nuclei,
              "Some unstained nuclei are painted as a nuclear marker stains them");
  options.Add("count", count, "The immune count of images that have no labels").Within(0, 1e6);
  options
      .Add("self_label_as", self_label_as,
           "The class of every self-labelled cell that is not immune")
      .OneOf({"tumor", "other"});
  options.Add("validation_groups", validation_groups, "Training groups to validate on instead");
  options.Add("validates", validates, "Whether any of its images are set aside for validation");
  options.Add("credit", credit, "Who made the data, and its terms, for the model's card");
}

void Phase::Declare(Options& options) {
  options.Add("steps", steps, "The number of batches").Within(1, 1e7);
  options.Add("learning_rate", learning_rate, "The peak rate").Within(1e-9, 1);
  options
      .Add("backbone_rate_share", backbone_rate_share, "The backbone's share of it; 0 freezes it")
      .Within(0, 1);
  options.Add("pyramid_rate_share", pyramid_rate_share, "The same for the feature pyramid")
      .Within(0, 1);
  options.Add("self_label", self_label, "Also learn from images that have a count or no labels");
  options.Add("quantized", quantized, "Fix the normalisation, and keep weights on the int8 grid");
  options.Add("mine_negatives", mine_negatives,
              "First add the false cells found so far as negatives");
}

void Recipe::Declare(Options& options) {
  options.Add("dataset", sources, "A data set manifest or folder; give several to mix them");
  options.Add("name", name, "The model's name");
  options.Add("stain", stain, "The stain that it is for; by default that of --from, or ihc")
      .OneOf({"ihc", "he"});
  options.Add("phases", phases, "The schedule").ConfigOnly();
  options.Add("batch", batch, "Crops in a batch").Within(1, 1024);
  options.Add("crop", crop, "A crop's side in pixels, a multiple of 32")
      .Within(64, kLargestTexture);
  options.Add("epoch_steps", epoch_steps, "Batches between validations and checkpoints")
      .Within(1, 1e6);
  options.Add("patience", patience, "End a phase after this many epochs without a better one")
      .Within(1, 1e6);
  options
      .Add("optimizer", optimizer,
           "sgd has a Nesterov momentum of 0.9 [sgd for likelihood, else adamw]")
      .OneOf({"adamw", "radam", "sgd"});
  options.Add("weight_decay", weight_decay, "The weight decay [0.05 for adamw, else 0.0001]")
      .Within(0, 1);
  options.Add("keep_unmarked", keep_unmarked,
              "When fine-tuning, notice the classes that the labels leave unmarked, and keep what "
              "the model knew of them");
  options.Add("seed", seed, "The same seed repeats a run exactly");
  options
      .Add("thresholds", thresholds,
           "Fixed score thresholds, such as tumor=0.4; the rest are chosen on validation data")
      .Within(0.05, 1);
  options
      .Add("suppression_radius_um", suppression_radius,
           "No two cells are nearer than this [by the architecture, or as in --from]")
      .Within(0.5, 20);
  options.Add("terms", terms, "The terms of use of the weights, for the model's card").ConfigOnly();
}

void FillDefaults(Recipe& recipe, const Architecture& architecture, StartingPoint start) {
  if (recipe.phases.empty()) recipe.phases = DefaultPhases(architecture, start);
  // A fine-tuned network has no normalisation, and suits no single rate of SGD.
  if (!recipe.optimizer)
    recipe.optimizer =
        architecture.kind == Architecture::kLikelihood && start == StartingPoint::kScratch
            ? "sgd"
            : "adamw";
  if (!recipe.weight_decay) recipe.weight_decay = recipe.optimizer == "adamw" ? 0.05 : 1e-4;
}

}  // namespace cdscore
