#include "cdscore/result/versions.h"

#include "cdscore/core/version.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/slide/slide.h"

namespace cdscore {

Json Versions() {
  Json versions = {{"cdscore", Version()}, {"libtorch", TorchVersion()}};
  for (const auto& [name, version] : PixelLibraryVersions()) versions[name] = version;
  return versions;
}

Json WithProvenance(Json record, const Json& config) {
  record["versions"] = Versions();
  record["config"] = config;
  return record;
}

}  // namespace cdscore
