#include "cdscore/result/found_files.h"

#include <algorithm>
#include <array>
#include <set>

#include "cdscore/io/file_types.h"
#include "cdscore/io/files.h"
#include "cdscore/result/file_names.h"
#include "cdscore/result/slide_files.h"

namespace cdscore {
namespace {

// In the order of ResultKind.
constexpr std::array kFoundFiles = {kCellsFile, kMaskFile, kNodesFile};

}  // namespace

FilesByName AnnotationsIn(const fs::path& folder, AnnotationUse use) {
  // The tables of a cohort, of nodes and of sample lie beside their slides' files.
  static const std::set<std::string> kOwnTables = {
      kCohortFile,           kMergeFile,    kReferenceFile, kSlideTableFile, kPatientTableFile,
      kMeasurementTableFile, kManifestFile, kNodeTableFile, kNodeRecordFile, kNodeMeasuresFile};
  FilesByName files(folder);
  for (const fs::path& path : ListFiles(folder)) {
    if (IsNamedLikeAnnotation(path) && !kOwnTables.contains(Lower(path.filename().string())))
      files.Add(AnnotationName(path), path);
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!entry.is_directory()) continue;
    const fs::path found =
        use == AnnotationUse::kPredictions ? FoundFileOf(entry.path()) : entry.path() / kNodesFile;
    if (fs::exists(found)) files.Add(entry.path().filename(), found);
  }
  return files;
}

FileOrFolder::FileOrFolder(const std::optional<fs::path>& path, AnnotationUse use) {
  if (!path) return;
  if (IsFolderOfAnnotations(*path)) {
    folder_ = AnnotationsIn(*path, use);
  } else if (use == AnnotationUse::kOutlines && fs::is_directory(*path)) {
    file_ = *path / kNodesFile;
  } else {
    file_ = FoundFileOf(*path);
  }
}

std::optional<fs::path> FileOrFolder::For(const std::string& name,
                                          const fs::path& wanted_by) const {
  return folder_ ? folder_->Require(name, wanted_by) : file_;
}

fs::path FoundFileOf(const fs::path& path) {
  if (!fs::is_directory(path)) return path;
  const ResultKind kind = IsSlideResult(path) ? ReadSummary(path).Kind() : ResultKind::kCells;
  return path / kFoundFiles.at(static_cast<size_t>(kind));
}

std::optional<SlideSummary> SummaryBeside(const fs::path& file) {
  if (std::ranges::count(kFoundFiles, file.filename()) == 0 || !IsSlideResult(file.parent_path()))
    return std::nullopt;
  return ReadSummary(file.parent_path());
}

bool IsFolderOfAnnotations(const fs::path& path) {
  return fs::is_directory(path) && !IsSlideResult(path);
}

ClassSet ClassesOfFiles(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    const std::optional<SlideSummary> summary = SummaryBeside(file);
    if (summary && summary->Kind() == ResultKind::kCells) return summary->OfCells().classes;
  }
  return {};
}

}  // namespace cdscore
