#include "cdscore/workflow/command.h"

#include "cdscore/core/version.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/slide/slide.h"

namespace cdscore {

void Output::Declare(Options& options) {
  options.Add("out", out, "The folder for results [cdscore-out]").Unrecorded();
  options.Add("force", force, "Replace a result that was made from other inputs").Unrecorded();
}

fs::path Output::Folder() const { return out.value_or(fs::absolute("cdscore-out")); }

Destination Output::At(const fs::path& folder) const {
  return {folder, force ? Replace::kEditedFiles : Replace::kSameInputs, inputs};
}

Destination Output::AtSlide(const fs::path& folder) const {
  Destination destination = At(folder);
  destination.of_one_slide = true;
  return destination;
}

Json Versions() {
  Json versions = {{"cdscore", Version()}, {"libtorch", TorchVersion()}};
  for (const auto& [name, version] : PixelLibraryVersions()) versions[name] = version;
  return versions;
}

}  // namespace cdscore
