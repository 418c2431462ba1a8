#include <memory>

#include "cdscore/analysis/slide_info.h"
#include "cdscore/commands/commands.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/result/model_record.h"
#include "cdscore/slide/many_slides.h"
#include "cdscore/slide/stored_image.h"

namespace cdscore {
namespace {

std::string ImageLines(const Json& images) {
  std::string lines;
  for (const Json& image : images) {
    const std::string name = image.at("name");
    lines += "\n  " + (image.contains("scene") ? Format("scene {}", image.value("scene", 0))
                                               : image.value("role", ""));
    lines += Format(", {} x {} px", image.value("width_px", 0), image.value("height_px", 0));
    if (image.contains("focal_planes"))
      lines += Format(", {} focal planes", image.value("focal_planes", 0));
    if (!name.empty() && name != image.value("role", "")) lines += ", " + Quoted(name);
  }
  return lines;
}

// A built-in model's card stands in for its provenance.
std::string ToText(Json description) {
  const std::string card = description.value("card", "");
  description.erase("card");
  if (!card.empty()) description.erase("provenance");
  std::string text;
  for (const auto& [key, value] : description.items()) {
    std::string shown =
        value.is_string() ? value.get<std::string>() : Dump(value, key == "provenance" ? 2 : -1);
    if (value.is_null()) shown = "unknown";
    text += Format("{}:{}\n", key, key == "images" ? ImageLines(value) : " " + shown);
  }
  return card.empty() ? text : Format("{}\n{}", text, card);
}

class InfoCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("files", files_, "Slides, model files, or the names of built-in models")
        .Positional();
    DeclareScene(options, scene_);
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
        descriptions.push_back(is_model ? DescribeModel(file) : DescribeSlide(file.text, scene_));
        texts.push_back(ToText(descriptions.back()));
      });
      if (!error.empty()) LogError(error);
    }
    const bool failed = descriptions.size() < files_.size();
    if (!json_ || descriptions.empty()) return {Join(texts, "\n"), failed};
    return {Dump(files_.size() == 1 ? descriptions[0] : descriptions), failed};
  }

 private:
  std::vector<ModelName> files_;
  std::optional<int> scene_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace cdscore
