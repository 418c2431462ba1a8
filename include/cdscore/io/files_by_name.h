#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/error.h"

namespace cdscore {

// Files that pair with others by name. Letter case and a final _consensus or .ome do not count.
class FilesByName {
 public:
  // `folder` is where they lie, for messages.
  explicit FilesByName(fs::path folder) : folder_(std::move(folder)) {}

  void Add(const std::string& name, const fs::path& file);

  // As the files spell them, sorted.
  std::vector<std::string> Names() const;
  // Throws if two files have the name.
  std::optional<fs::path> Find(const std::string& name) const;
  // The same, and throws if none has it; `wanted_by` is the file to blame.
  fs::path Require(const std::string& name, const fs::path& wanted_by) const;

 private:
  struct Entry {
    std::string name;
    std::vector<fs::path> files;
  };

  fs::path folder_;
  std::map<std::string, Entry> entries_;
};

// Names pair if this is the same for them.
std::string PairingKey(const std::string& name);

}  // namespace cdscore
