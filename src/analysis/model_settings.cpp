#include "cdscore/analysis/model_settings.h"

#include <algorithm>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/detect/detector.h"

namespace cdscore {

void ModelSettings::Declare(Options& options) {
  options.Add(
      "model", models,
      "A built-in model or a model file; several detectors make an ensemble [by stain and marker]");
  options.Add("stain", stain, "Overrule the stain that is seen").OneOf({"ihc", "he"});
  options
      .Add("chromogen", chromogen, "On a double stain, the marker's colour [the one that is seen]")
      .OneOf(ChromogenNames());
  options.Add("device", device, "Where the network runs").OneOf({"cpu", "cuda"});
  options.Add("precision", precision, "The network's arithmetic [int8 where the CPU has it]")
      .OneOf({"int8", "float32"});
  options.Add("artefacts", artefacts, "Leave out ink, pigment, dark folds and, for cells, blur");
  options.Add("tile_px", grid.core, "A tile's side without its margin, in the model's pixels")
      .Within(128, 4096);
  options.Add("tile_margin_px", grid.margin, "What the network sees beyond a tile, at least")
      .Within(32, 512);
  options.Add("tile_shift_px", grid.shift, "Move the grid of tiles, to check for seams")
      .Within(0, 4096);
}

void ModelSettings::DeclareEpithelium(Options& options) {
  options.Add("epithelium", epithelium,
              "Map the epithelium, for intraepithelial and stromal densities");
  options.Add("epithelium_model", epithelium_model, "The model for that");
}

MethodIdentity ModelSettings::IdentityOf(ResultKind kind, const std::string& method,
                                         const std::vector<const LoadedModel*>& loaded,
                                         const Json& area_settings) const {
  if ((grid.core | grid.margin | grid.shift) % kTileStride != 0)
    throw UsageError("--tile-px, --tile-margin-px and --tile-shift-px must be multiples of 32");
  const bool has_int8 =
      device == "cpu" && Int8IsAvailable() &&
      std::ranges::all_of(loaded, [](const LoadedModel* one) { return one->model.HasInt8(); });
  if (precision == "int8" && !has_int8) {
    throw UsageError(
        "--precision int8 needs a compact model and --device cpu on an x86 CPU with AVX2; use "
        "float32");
  }
  std::vector<std::string> hashes;
  for (const LoadedModel* one : loaded) hashes.push_back(one->sha256);
  const char* arithmetic = has_int8 && precision != "float32" ? "int8" : "float32";
  return {kind, method, RecordOf(*this), arithmetic, hashes, area_settings};
}

std::unique_ptr<Runtime> ModelSettings::RuntimeOf(const Model& model,
                                                  const MethodIdentity& identity) const {
  const TileGrid tiles = GridFor(model, grid);
  return identity.Precision() == "int8" ? MakeInt8Runtime(model, tiles.core + 2 * tiles.margin)
                                        : MakeFloatRuntime(model, device);
}

StainChoice ModelSettings::ChooseStain(const TissueDetection& detected, const std::string& marker,
                                       const std::vector<Stain>& served,
                                       const std::string& option) const {
  const fs::path& path = detected.slide.Path();
  Stain chosen = detected.look.stain.value_or(marker.empty() ? served[0] : Stain::kIhc);
  // A red chromogen can look like eosin. A cohort's H&E slides have no marker, and stay H&E.
  if (chromogen && !marker.empty()) chosen = Stain::kIhc;
  if (stain) chosen = StainNamed(*stain);
  const std::string verdict = (stain ? "is given as " : "looks like ") + Title(chosen);
  if (chosen != Stain::kIhc && !marker.empty()) {
    throw Error(path, Format("{}, but the marker {} means IHC; check the slide, or give --stain "
                             "ihc or, for a red one, --chromogen",
                             verdict, Quoted(marker)));
  }
  if (std::ranges::count(served, chosen) == 0) {
    throw Error(
        path,
        Format("{}, but the {} is for {}; give a --{} for {} or, if the slide is {}, --stain {}",
               verdict, option, Title(served[0]), option, Title(chosen), Title(served[0]),
               Name(served[0])));
  }
  if (chosen == Stain::kHe) return {chosen};
  const Chromogens& seen = detected.look.chromogens;
  if (chromogen) return {chosen, ChromogenNamed(*chromogen), seen.Both()};
  // What looks like eosin is not turned into DAB unasked.
  if (detected.look.stain == Stain::kHe) return {chosen};
  if (seen.AreTwo()) {
    throw Error(path,
                "shows both a brown and a red chromogen; say which is the marker with --chromogen "
                "dab or --chromogen red");
  }
  return {chosen, seen.red ? Chromogen::kRed : Chromogen::kDab, seen};
}

}  // namespace cdscore
