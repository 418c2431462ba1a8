#include "cdscore/nn/safetensors.h"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "cdscore/core/error.h"

namespace cdscore {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr size_t kLengthBytes = sizeof(uint64_t);

Weights ParseTensor(const nlohmann::json& entry, std::string_view data) {
  Weights weights{entry.at("shape").get<std::vector<int64_t>>()};
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
  double count = 1;  // cannot overflow
  for (const int64_t side : weights.shape) count *= static_cast<double>(std::max<int64_t>(side, 0));
  if (begin >= end || end > data.size() ||
      count * sizeof(float) != static_cast<double>(end - begin)) {
    throw Error("a tensor does not fit the file");
  }
  weights.values.resize((end - begin) / sizeof(float));
  std::memcpy(weights.values.data(), data.data() + begin, end - begin);
  return weights;
}

}  // namespace

Safetensors Safetensors::Parse(std::string_view bytes) {
  uint64_t length = UINT64_MAX;
  if (bytes.size() >= kLengthBytes) std::memcpy(&length, bytes.data(), kLengthBytes);
  if (bytes.size() < kLengthBytes || length > bytes.size() - kLengthBytes) {
    throw Error("it is not a whole safetensors file");
  }
  const std::string_view data = bytes.substr(kLengthBytes + length);
  Safetensors file;
  try {
    size_t total = 0;
    const auto header = nlohmann::json::parse(bytes.substr(kLengthBytes, length));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") {
        entry.get_to(file.metadata);
      } else if (entry.at("dtype") == "F32") {
        total += (file.tensors[name] = ParseTensor(entry, data)).values.size() * sizeof(float);
        if (total > data.size()) throw Error("its tensors overlap");
      }
    }
  } catch (const nlohmann::json::exception&) {
    throw Error("its safetensors header is damaged");
  }
  return file;
}

std::string Safetensors::Serialize() const {
  nlohmann::json header = {{"__metadata__", metadata}};
  std::string data;
  for (const auto& [name, weights] : tensors) {
    const size_t begin = data.size();
    data.append(reinterpret_cast<const char*>(weights.values.data()),
                weights.values.size() * sizeof(float));
    header[name] = {
        {"dtype", "F32"}, {"shape", weights.shape}, {"data_offsets", {begin, data.size()}}};
  }
  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), kLengthBytes) + text + data;
}

}  // namespace cdscore
