#include <opencv2/core.hpp>

#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/slide/slide_view.h"
#include "cdscore/stain/stain_kind.h"
#include "cdscore/tissue/tissue_detection.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/many_slides.h"
#include "cdscore/workflow/models.h"

#include <algorithm>

namespace cdscore {
namespace {

// A thumbnail tells the stain, and needs no resolution.
Json StainOf(const Slide& slide) {
  constexpr double kThumbnailPixels = 5e5;
  const cv::Rect2d bounds = slide.Info().bounds;
  const double usual = slide.PlausibleMpp().value_or(Mpp{0.5}).ToPixels({4});
  const SlideView view(slide, std::max(usual, std::sqrt(bounds.area() / kThumbnailPixels)), 1.45);
  const cv::Mat rgb = view.ReadInParallel(view.Bounds());
  if (LooksFluorescent(rgb)) return "fluorescence";
  const Box extent = ToBox(view.Bounds(), view.Downsample());
  const Raster raster{extent.min, view.Downsample(), rgb.size(), extent};
  const std::optional<Stain> stain =
      TissueDetection::Of(slide, Mpp{4 / raster.step}, {rgb, raster, {4}}).look.stain;
  return stain ? Json(Name(*stain)) : Json();
}

Json DescribeSlide(const fs::path& path) {
  const Slide slide(path);
  const SlideInfo& info = slide.Info();
  const std::optional<Mpp> mpp = slide.PlausibleMpp();
  Json json = {{"slide", path},
               {"format", info.format},
               {"width_px", info.size.width},
               {"height_px", info.size.height},
               {"mpp", mpp ? Json(mpp->value) : Json()},
               {"stain", StainOf(slide)}};
  if (info.pixel_size && !mpp)
    json["implausible_mpp"] = {info.pixel_size->width, info.pixel_size->height};
  if (info.bounds.size() != info.size)
    json["bounds_px"] = {info.bounds.x, info.bounds.y, info.bounds.width, info.bounds.height};
  return json;
}

Json DescribeModel(const ModelName& name) {
  const LoadedModel loaded = LoadModel(name);
  const Model& model = loaded.model;
  Json json = Describe(loaded);
  json.update({{"architecture", model.architecture},
               {"classes", model.Purpose() == Task::kNodes ? Json::array({"node"})
                           : model.FindsOnlyImmune()       ? Json::array({"immune"})
                                                           : Json(ClassNames())},
               {"stain", Name(model.stain)},
               {"mpp", model.mpp.value},
               {"provenance", ParseJson(model.provenance, name.text)}});
  // Every overview is scaled to one size, and the trees do the judging.
  if (model.Purpose() == Task::kNodes) {
    json.erase("mpp");
    json.erase("thresholds");
  }
  if (const BuiltinModel* builtin = FindBuiltinModel(name.text)) json["card"] = builtin->card;
  return json;
}

std::string ToText(const Json& description) {
  std::string text;
  for (const auto& [key, value] : description.items()) {
    if (key == "card" || (key == "provenance" && description.contains("card"))) continue;
    const std::string shown = value.is_string() ? value.get<std::string>()
                              : value.is_null() ? "unknown"
                                                : Dump(value, key == "provenance" ? 2 : -1);
    text.append(key).append(": ").append(shown).append("\n");
  }
  return description.contains("card") ? text + "\n" + TextAt(description, "/card") : text;
}

class InfoCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("files", files_, "Slides, model files, or the names of built-in models")
        .Positional();
    options.Add("json", json_, "Print JSON: an object for one file, an array for several");
  }

  Outcome Run(const Output& /*output*/) override {
    if (files_.empty()) throw UsageError("info needs a slide or a model; try: cdscore info ihc");
    Json descriptions = Json::array();
    std::vector<std::string> texts;
    for (const ModelName& file : files_) {
      const bool is_model =
          FindBuiltinModel(file.text) != nullptr || Lower(file.text).ends_with(".safetensors");
      const std::string error = FailureOf(file.text, [&] {
        texts.push_back(ToText(
            descriptions.emplace_back(is_model ? DescribeModel(file) : DescribeSlide(file.text))));
      });
      if (!error.empty()) LogError(error);
    }
    const bool failed = descriptions.size() < files_.size();
    if (!json_ || descriptions.empty()) return {Join(texts, "\n"), failed};
    return {Dump(files_.size() == 1 ? descriptions[0] : descriptions), failed};
  }

 private:
  std::vector<ModelName> files_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace cdscore
