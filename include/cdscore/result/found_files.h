#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/files_by_name.h"
#include "cdscore/result/slide_result.h"

namespace cdscore {

// What a slide's result stands for among annotations: its lymph nodes, or whatever it found.
enum class AnnotationUse : uint8_t { kOutlines, kPredictions };

// The annotation files of a folder, and the results in it, by the name of their slide.
FilesByName AnnotationsIn(const fs::path& folder, AnnotationUse use);

// A setting such as --regions: absent, one file for every slide, or a folder of a file each.
class FileOrFolder {
 public:
  FileOrFolder(const std::optional<fs::path>& path, AnnotationUse use);

  // Throws if the folder has no file of that name.
  std::optional<fs::path> For(const std::string& name, const fs::path& wanted_by) const;

 private:
  std::optional<fs::path> file_;
  std::optional<FilesByName> folder_;
};

// `path` itself, or the cells, mask or nodes of the result folder that it is.
fs::path FoundFileOf(const fs::path& path);

// The summary of the result whose cells, mask or nodes `file` is.
std::optional<SlideSummary> SummaryBeside(const fs::path& file);

// Whether `path` is a folder of many slides' files, and not one slide's result.
bool IsFolderOfAnnotations(const fs::path& path);

// The classes of the first of these files that is a result's cells, or else the built-in ones.
ClassSet ClassesOfFiles(const std::vector<fs::path>& files);

}  // namespace cdscore
