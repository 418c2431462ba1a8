#include <array>
#include <span>

#include "cdscore/nn/model.h"

namespace cdscore {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): the file decides the size.
constexpr unsigned char kIhcBytes[] = {
#embed "../../models/ihc.safetensors"
};
constexpr unsigned char kIhcCard[] = {
#embed "../../models/ihc.md"
};
constexpr unsigned char kMarkersBytes[] = {
#embed "../../models/ihc-markers.safetensors"
};
constexpr unsigned char kMarkersCard[] = {
#embed "../../models/ihc-markers.md"
};
constexpr unsigned char kHeBytes[] = {
#embed "../../models/he.safetensors"
};
constexpr unsigned char kHeCard[] = {
#embed "../../models/he.md"
};
constexpr unsigned char kEpitheliumBytes[] = {
#embed "../../models/epithelium.safetensors"
};
constexpr unsigned char kEpitheliumCard[] = {
#embed "../../models/epithelium.md"
};
constexpr unsigned char kLikelihoodBytes[] = {
#embed "../../models/likelihood.safetensors"
};
constexpr unsigned char kLikelihoodCard[] = {
#embed "../../models/likelihood.md"
};
constexpr unsigned char kUnetBytes[] = {
#embed "../../models/unet.safetensors"
};
constexpr unsigned char kUnetCard[] = {
#embed "../../models/unet.md"
};
constexpr unsigned char kNodesBytes[] = {
#embed "../../models/nodes-starter.safetensors"
};
constexpr unsigned char kNodesCard[] = {
#embed "../../models/nodes-starter.md"
};
// NOLINTEND(modernize-avoid-c-arrays)

std::string_view AsText(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::span<const BuiltinModel> BuiltinModels() {
  static const std::array kModels = {
      BuiltinModel{"ihc", AsText(kIhcBytes), AsText(kIhcCard)},
      BuiltinModel{"ihc-markers", AsText(kMarkersBytes), AsText(kMarkersCard)},
      BuiltinModel{"he", AsText(kHeBytes), AsText(kHeCard)},
      BuiltinModel{"epithelium", AsText(kEpitheliumBytes), AsText(kEpitheliumCard)},
      BuiltinModel{"likelihood", AsText(kLikelihoodBytes), AsText(kLikelihoodCard)},
      BuiltinModel{"unet", AsText(kUnetBytes), AsText(kUnetCard)},
      BuiltinModel{"nodes-starter", AsText(kNodesBytes), AsText(kNodesCard)}};
  return kModels;
}

}  // namespace cdscore
