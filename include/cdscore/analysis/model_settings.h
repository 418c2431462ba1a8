#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/nn/model_files.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/result/provenance.h"
#include "cdscore/slide/tiler.h"
#include "cdscore/tissue/tissue_detection.h"

namespace cdscore {

// Which models run on a slide, and how.
struct ModelSettings {
  std::vector<ModelName> models;
  std::optional<std::string> stain;
  std::optional<std::string> chromogen;
  std::string device = "cpu";
  std::optional<std::string> precision;
  bool artefacts = true;
  TileGrid grid;
  bool epithelium = true;
  ModelName epithelium_model{"epithelium"};

  // All but the last two, which only a detector of cells takes.
  void Declare(Options& options);
  void DeclareEpithelium(Options& options);

  // That of a method which runs these models. Throws if the settings do not go together, or with
  // those models.
  MethodIdentity IdentityOf(ResultKind kind, const std::string& method,
                            const std::vector<const LoadedModel*>& loaded,
                            const Json& area_settings = {}) const;
  std::unique_ptr<Runtime> RuntimeOf(const Model& model, const MethodIdentity& identity) const;

  // What to score a slide as. Throws for a double stain without `chromogen`, and if the stain
  // conflicts with the marker, or is not among those `served` by the `option`, which is "model" or
  // "method".
  StainChoice ChooseStain(const TissueDetection& detected, const std::string& marker,
                          const std::vector<Stain>& served, const std::string& option) const;
};

// Made when it is first needed, so in the process that uses it.
template <typename T>
class Lazy {
 public:
  const T& Get(const std::function<std::unique_ptr<T>()>& make) const {
    std::call_once(made_, [&] { value_ = make(); });
    return *value_;
  }

 private:
  mutable std::once_flag made_;
  mutable std::unique_ptr<T> value_;
};

}  // namespace cdscore
