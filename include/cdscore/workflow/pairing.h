#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "cdscore/core/error.h"

namespace cdscore {

// The annotation files of a folder, by the name of the slide that each belongs to.
class AnnotationFolder {
 public:
  // What a result folder within it stands for: its lymph nodes, or whatever it found.
  enum Content : uint8_t { kOutlines, kPredictions };
  AnnotationFolder(const fs::path& folder, Content content);

  // As the files spell them.
  std::vector<std::string> Names() const;
  // Ignores letter case and a final _consensus. Throws if two files have the name.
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

// A setting such as --regions: absent, one file for every slide, or a folder of a file each.
class FileOrFolder {
 public:
  FileOrFolder(const std::optional<fs::path>& path, AnnotationFolder::Content content);
  // Throws if the folder has no file of that name.
  std::optional<fs::path> For(const std::string& name, const fs::path& wanted_by) const;

 private:
  std::optional<fs::path> file_;
  std::optional<AnnotationFolder> folder_;
};

// `path` itself, or the cells, mask or nodes of the result folder that it is.
fs::path FoundFileOf(const fs::path& path);

// Whether `path` is a folder of many slides' files, and not one slide's result.
bool IsFolderOfAnnotations(const fs::path& path);

}  // namespace cdscore
