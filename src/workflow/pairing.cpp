#include "cdscore/workflow/pairing.h"

#include <set>

#include "cdscore/annotation/read.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/spatial/detection.h"

namespace cdscore {
namespace {

constexpr std::string_view kConsensus = "_consensus";

std::string Plain(const std::string& name) {
  return Lower(name).ends_with(kConsensus) ? name.substr(0, name.size() - kConsensus.size()) : name;
}

}  // namespace

AnnotationFolder::AnnotationFolder(const fs::path& folder, Content content) : folder_(folder) {
  const auto add = [&](const std::string& name, const fs::path& path) {
    entries_.try_emplace(Lower(Plain(name)), Plain(name)).first->second.files.push_back(path);
  };
  // The tables of a cohort, of nodes and of sample lie beside their slides' files.
  static const std::set<std::string> kOwnTables = {
      "cohort.json",  "merge.json", "reference.json", "slides.csv",       "patients.csv",
      "manifest.csv", "nodes.csv",  "nodes.json",     "node-measures.csv"};
  for (const fs::path& path : ListFiles(folder)) {
    if (IsNamedLikeAnnotation(path) && !kOwnTables.contains(Lower(path.filename().string())))
      add(AnnotationName(path), path);
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    const fs::path found =
        content == kPredictions ? FoundFileOf(entry.path()) : entry.path() / kNodesFile;
    if (entry.is_directory() && fs::exists(found)) add(entry.path().filename(), found);
  }
}

std::vector<std::string> AnnotationFolder::Names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) names.push_back(entry.name);
  return names;
}

std::optional<fs::path> AnnotationFolder::Find(const std::string& name) const {
  const auto found = entries_.find(Lower(Plain(name)));
  if (found == entries_.end()) return std::nullopt;
  const std::vector<fs::path>& files = found->second.files;
  if (files.size() > 1)
    throw Error(files[0], Format("has the same name as {}; keep one of them in the folder",
                                 files[1].string()));
  return files[0];
}

fs::path AnnotationFolder::Require(const std::string& name, const fs::path& wanted_by) const {
  if (const std::optional<fs::path> path = Find(name)) return *path;
  throw Error(wanted_by, Format("has no partner named {} in {}; add one, or leave it out",
                                Quoted(name), folder_.string()));
}

FileOrFolder::FileOrFolder(const std::optional<fs::path>& path, AnnotationFolder::Content content) {
  if (!path) return;
  if (IsFolderOfAnnotations(*path)) {
    folder_.emplace(*path, content);
  } else {
    file_ = content == AnnotationFolder::kOutlines && fs::is_directory(*path) ? *path / kNodesFile
                                                                              : FoundFileOf(*path);
  }
}

std::optional<fs::path> FileOrFolder::For(const std::string& name,
                                          const fs::path& wanted_by) const {
  return folder_ ? folder_->Require(name, wanted_by) : file_;
}

fs::path FoundFileOf(const fs::path& path) {
  if (!fs::is_directory(path)) return path;
  for (const char* name : {kMaskFile, kNodesFile}) {
    if (fs::exists(path / name)) return path / name;
  }
  return path / kCellsFile;
}

bool IsFolderOfAnnotations(const fs::path& path) {
  return fs::is_directory(path) && !fs::exists(path / kSummaryFile);
}

}  // namespace cdscore
