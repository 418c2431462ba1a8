#include "cdscore/io/files_by_name.h"

#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

std::string WithoutSuffix(std::string name) {
  for (const std::string_view suffix : {"_consensus", ".ome"}) {
    if (Lower(name).ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return name;
}

}  // namespace

std::string PairingKey(const std::string& name) { return Lower(WithoutSuffix(name)); }

void FilesByName::Add(const std::string& name, const fs::path& file) {
  const auto entry = entries_.try_emplace(PairingKey(name), WithoutSuffix(name)).first;
  entry->second.files.push_back(file);
}

std::vector<std::string> FilesByName::Names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) names.push_back(entry.name);
  return names;
}

std::optional<fs::path> FilesByName::Find(const std::string& name) const {
  const auto found = entries_.find(PairingKey(name));
  if (found == entries_.end()) return std::nullopt;
  const std::vector<fs::path>& files = found->second.files;
  if (files.size() > 1)
    throw Error(files[0], Format("has the same name as {}; keep one of them in the folder",
                                 files[1].string()));
  return files[0];
}

fs::path FilesByName::Require(const std::string& name, const fs::path& wanted_by) const {
  if (const std::optional<fs::path> path = Find(name)) return *path;
  throw Error(wanted_by, Format("has no partner named {} in {}; add one, or leave it out",
                                Quoted(name), folder_.string()));
}

}  // namespace cdscore
