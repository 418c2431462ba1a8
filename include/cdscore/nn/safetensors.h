#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cdscore {

struct Weights {
  std::vector<int64_t> shape;
  std::vector<float> values;
};

using NamedWeights = std::map<std::string, Weights>;

// The safetensors format, for float32 tensors. Loading one runs no code.
struct Safetensors {
  std::map<std::string, std::string> metadata;
  NamedWeights tensors;

  // Throws an Error that names no file.
  static Safetensors Parse(std::string_view bytes);
  std::string Serialize() const;
};

}  // namespace cdscore
