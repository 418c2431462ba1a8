#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "cdscore/core/error.h"

namespace cdscore {

using Json = nlohmann::ordered_json;

// Of every JSON file that cdscore stores.
inline constexpr int kFormatVersion = 1;
inline constexpr int kDeepestNesting = 100;
// Of an object. They are kept in order and found by search.
inline constexpr size_t kMaxMembers = 10'000;

// `file` names the source in errors. Each object in an array is offered to `consume` once it is
// whole, and is left out of the result if that returns true. Only `repeated_key` may occur twice in
// an object.
using JsonConsumer = std::function<bool(int depth, const Json& object)>;
Json ParseJson(std::string_view text, const fs::path& file, const JsonConsumer& consume = {},
               std::string_view repeated_key = {});

bool IsUtf8(std::string_view text);

// Reads a file that cdscore stored, and refuses one from a later format.
Json ReadRecord(const fs::path& path);

// A negative indent gives one line. Bytes that are not UTF-8 become U+FFFD.
std::string Dump(const Json& json, int indent = 2);

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Only result/ reads results by these three; all else has their types.

// The value at a JSON pointer such as "/counts/immune", or null.
const Json& At(const Json& json, std::string_view pointer);

// The number at a JSON pointer, if there is one.
std::optional<double> NumberAt(const Json& json, const std::string& pointer);

// The string at a JSON pointer, or "".
std::string TextAt(const Json& json, const std::string& pointer);

}  // namespace cdscore
