#pragma once

#include <string>

#include "cdscore/core/result_kind.h"
#include "cdscore/io/options.h"
#include "cdscore/nn/model.h"

namespace cdscore {

// A built-in model's name, or the absolute path of a model file.
struct ModelName {
  std::string text;
};

template <>
struct Field<ModelName> {
  static constexpr Option::Form kForm = Option::Form::kValue;
  static constexpr const char* kPlaceholder = "NAME|FILE";
  static ModelName Read(const Json& value, const fs::path& folder);
  static Json Write(const ModelName& name) { return name.text; }
};

const BuiltinModel* FindBuiltinModel(const std::string& name);

struct LoadedModel {
  Model model;
  std::string sha256;
};

LoadedModel LoadModel(const ModelName& name);
// The same, and throws if it is for another kind.
LoadedModel LoadModel(const ModelName& name, ResultKind kind);

Error UnusableModel(const ModelName& name, const Error& cause);

// Throws unless it maps the epithelium.
LoadedModel LoadEpitheliumModel(const ModelName& name);

}  // namespace cdscore
