#include "cdscore/nn/model_files.h"

#include <algorithm>
#include <array>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"

namespace cdscore {

const BuiltinModel* FindBuiltinModel(const std::string& name) {
  const auto found = std::ranges::find(BuiltinModels(), Lower(name), &BuiltinModel::name);
  return found == BuiltinModels().end() ? nullptr : &*found;
}

ModelName Field<ModelName>::Read(const Json& value, const fs::path& folder) {
  const BuiltinModel* builtin = FindBuiltinModel(Field<std::string>::Read(value, folder));
  return {builtin != nullptr ? std::string(builtin->name)
                             : Field<fs::path>::Read(value, folder).string()};
}

LoadedModel LoadModel(const ModelName& name) {
  constexpr size_t kLargestModelBytes = 512 << 20;
  const BuiltinModel* builtin = FindBuiltinModel(name.text);
  const std::string file = builtin != nullptr ? "" : ReadBytes(name.text, kLargestModelBytes);
  const std::string_view bytes = builtin != nullptr ? builtin->bytes : file;
  try {
    return {Model::Parse(bytes), Sha256(bytes)};
  } catch (const Error& error) {
    throw UnusableModel(name, error);
  }
}

Error UnusableModel(const ModelName& name, const Error& cause) {
  return {name.text,
          Format("is not a usable model: {}; give a model.safetensors from cdscore train",
                 cause.what())};
}

LoadedModel LoadModel(const ModelName& name, ResultKind kind) {
  static constexpr std::array kCommands = {"detect", "stain --method unet", "nodes"};
  LoadedModel loaded = LoadModel(name);
  if (loaded.model.Design().maps_epithelium)
    throw Error(name.text, "maps the epithelium; give it as --epithelium-model");
  if (loaded.model.Purpose() == kind) return loaded;
  throw Error(name.text, Format("is a model for cdscore {}; give one for {}",
                                kCommands.at(static_cast<size_t>(loaded.model.Purpose())),
                                kCommands.at(static_cast<size_t>(kind))));
}

LoadedModel LoadEpitheliumModel(const ModelName& name) {
  LoadedModel loaded = LoadModel(name);
  if (loaded.model.Design().maps_epithelium) return loaded;
  throw Error(name.text, "maps no epithelium; train one with --from epithelium");
}

}  // namespace cdscore
