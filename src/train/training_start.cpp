#include "cdscore/train/training_start.h"

#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/train/starting_weights.h"

namespace cdscore {

namespace {

// Nothing if none are named.
std::optional<ClassSet> ClassesNamed(const std::vector<std::string>& lists) {
  if (lists.empty()) return std::nullopt;
  std::vector<std::string> names;
  for (const std::string& name : Split(Join(lists, ","), ',')) names.emplace_back(Trim(name));
  return ClassSet::Of(names);
}

// Throws unless the model's architecture can have these classes.
void SetClasses(Model& model, const ClassSet& classes) {
  model.own_classes.reset();
  if (classes == model.Classes()) return;
  ArchitectureNamed(model.architecture, classes);
  model.own_classes = classes;
}

// The parent itself or, under another head, a model that is to inherit its layers.
Model Successor(const Model& parent, const std::optional<std::string>& architecture,
                const std::optional<ClassSet>& classes) {
  const bool has_new_classes = classes && *classes != parent.Classes();
  const std::string name = architecture.value_or(has_new_classes ? "compact" : parent.architecture);
  if (name == parent.architecture && !has_new_classes) return parent;
  if (parent.Kind() != Architecture::kCompact ||
      ArchitectureNamed(name).kind != Architecture::kCompact)
    throw UsageError(
        "--from brings its own architecture and classes; only a compact model can change them");
  Model model = parent;
  model.architecture = name;
  model.weights.clear();
  SetClasses(model, classes.value_or(parent.Classes()));
  if (has_new_classes) model.thresholds = Model().thresholds;
  return model;
}

}  // namespace

void TrainingStart::Declare(Options& options) {
  options.Add("from", from, "A model to fine-tune");
  options
      .Add("architecture", architecture,
           "The network to train from the start [compact; for nodes unet-compact]")
      .OneOf(ArchitectureNames());
  options.Add("classes", classes,
              "The cell classes to learn, if they are not immune, tumor and other");
  options.Add("backbone", backbone,
              "Weights for its backbone: a built-in model, or one on Hugging Face, such as "
              "timm/resnet18.a1_in1k");
  options.Add("backbone_file", backbone_file,
              "The same from a local model.safetensors, which takes precedence");
  options.Add("nodes", nodes,
              "Train a U-Net and its trees to find lymph nodes, from slides with outlines");
}

Json TrainingStart::Resolve(TrainingRun& run) {
  if (from) {
    if (backbone || backbone_file) throw UsageError("--from brings its own backbone");
    const LoadedModel parent = nodes ? LoadModel(*from, ResultKind::kNodes) : LoadModel(*from);
    run.start = Successor(parent.model, architecture, ClassesNamed(classes));
    run.parent = parent.model;
    nodes = parent.model.Purpose() == ResultKind::kNodes;
    return {{"fine_tuned_from",
             {{"sha256", parent.sha256},
              {"provenance", ParseJson(parent.model.provenance, from->text)}}}};
  }
  const std::string name = architecture.value_or(nodes ? "unet-compact" : "compact");
  const Architecture& chosen = ArchitectureNamed(name);
  if (nodes && chosen.kind != Architecture::kUnet)
    throw UsageError("--nodes needs one of the unet architectures");
  run.start = {.architecture = chosen.name,
               .stain = chosen.kind == Architecture::kUnet ? Stain::kHe : Stain::kIhc,
               .mpp = chosen.mpp,
               .suppression_radius = chosen.suppression_radius};
  SetClasses(run.start, ClassesNamed(classes).value_or(chosen.classes));
  if (!backbone && !backbone_file) {
    if (!chosen.frozen.empty())
      throw UsageError(chosen.name +
                       " never trains its encoder; give --backbone or --backbone-file");
    return Json::object();
  }
  const BuiltinModel* builtin = backbone_file ? nullptr : FindBuiltinModel(backbone.value_or(""));
  run.backbone_name = backbone_file        ? *backbone_file
                      : builtin != nullptr ? fs::path(builtin->name)
                                           : FetchFromHuggingFace(backbone.value_or(""));
  run.backbone = builtin != nullptr ? std::string(builtin->bytes) : ReadBytes(run.backbone_name);
  return {{"backbone",
           {{"name", backbone.value_or(run.backbone_name.filename())},
            {"sha256", Sha256(run.backbone)}}}};
}

}  // namespace cdscore
