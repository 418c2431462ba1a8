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
constexpr unsigned char kHeBytes[] = {
#embed "../../models/he.safetensors"
};
constexpr unsigned char kHeCard[] = {
#embed "../../models/he.md"
};
// NOLINTEND(modernize-avoid-c-arrays)

std::string_view AsText(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::span<const BuiltinModel> BuiltinModels() {
  static const std::array kModels = {BuiltinModel{"ihc", AsText(kIhcBytes), AsText(kIhcCard)},
                                     BuiltinModel{"he", AsText(kHeBytes), AsText(kHeCard)}};
  return kModels;
}

}  // namespace cdscore
