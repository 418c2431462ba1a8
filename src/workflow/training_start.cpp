#include "cdscore/workflow/training_start.h"

#include "cdscore/io/codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/train/starting_weights.h"

namespace cdscore {

void TrainingStart::Declare(Options& options) {
  options.Add("from", from, "A model to fine-tune");
  options
      .Add("architecture", architecture,
           "The network to train from the start [compact; for nodes unet-compact]")
      .OneOf(ArchitectureNames());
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
    const LoadedModel parent = nodes ? LoadModel(*from, Task::kNodes) : LoadModel(*from);
    run.start = parent.model;
    run.parent = parent.model;
    if (architecture && *architecture != parent.model.architecture) {
      if (parent.model.Kind() != Architecture::kCompact ||
          ArchitectureNamed(*architecture).kind != Architecture::kCompact)
        throw UsageError("--from brings its own architecture; only the compact ones can swap");
      run.start.architecture = *architecture;
      run.start.weights.clear();
    }
    nodes = parent.model.Purpose() == Task::kNodes;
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
