#include "cdscore/io/output.h"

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

}  // namespace cdscore
