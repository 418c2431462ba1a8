#include "cdscore/analysis/analysis_settings.h"

#include "cdscore/analysis/methods.h"
#include "cdscore/annotation/class_names.h"

namespace cdscore {
namespace {

void DeclareScan(Options& options, AnalysisSettings& settings) {
  DeclareScene(options, settings.scene);
  options.Add("mpp", settings.mpp,
              "The resolution in um/px, if the slide states none or a wrong one");
}

void DeclareAllButScoring(AnalysisSettings& settings, Options& options) {
  DeclareScan(options, settings);
  options.Add("marker", settings.marker,
              "The IHC marker, such as CD3; with one such as Ki-67, no cell is immune");
  options.Add("only_regions", settings.only_regions,
              "Analyse only the regions and the tumor's margin");
  settings.models.Declare(options);
}

}  // namespace

void AnalysisSettings::DeclareForCells(Options& options) {
  DeclareAllButScoring(*this, options);
  DeclareMarkerDefinitions(options, own_markers);
  models.DeclareEpithelium(options);
  scoring.Declare(options);
}

void AnalysisSettings::DeclareForArea(Options& options) {
  DeclareAllButScoring(*this, options);
  scoring.Declare(options, /*of_cells=*/false);
  options.Add("method", method, "How to tell positive pixels [dab on IHC, unet on H&E]")
      .OneOf(AreaMethodNames());
  area.Declare(options);
}

void AnalysisSettings::DeclareForNodes(Options& options) {
  Option& model = options.Add("model", models.models,
                              "A node model. There is no default: train one on slides with "
                              "outlined nodes, as in the example");
  model.form = Option::Form::kValue;
  model.get = [this] { return models.models.empty() ? Json() : Json(models.models[0].text); };
  DeclareScan(options, *this);
  options.Add("stain", models.stain, "Overrule the stain that is seen").OneOf({"he"});
  options.Add("device", models.device, "Where the network runs").OneOf({"cpu", "cuda"});
}

void AnalysisSettings::Declare(Options& options) {
  std::vector<std::string> names;
  for (const MethodEntry& entry : Methods()) names.emplace_back(entry.name);
  options
      .Add("method", method,
           "What to do with each slide; stain is dab on IHC and unet on H&E [detect]")
      .OneOf(names);
  area.Declare(options);
  DeclareForCells(options);
}

std::optional<Mpp> AnalysisSettings::GivenMpp() const {
  return mpp ? std::optional(Mpp{*mpp}) : std::nullopt;
}

}  // namespace cdscore
