#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace cdscore {

namespace fs = std::filesystem;

// The work failed (exit 1). The message is one line: the file, the cause, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const fs::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

// The call was wrong (exit 2).
class UsageError : public Error {
 public:
  using Error::Error;
};

inline constexpr const char* kOutOfMemory =
    "ran out of memory; give cdscore more, or fewer --threads";

}  // namespace cdscore
