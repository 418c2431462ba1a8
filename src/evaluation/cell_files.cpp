#include "cdscore/evaluation/cell_files.h"

#include <algorithm>
#include <span>

#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files.h"
#include "cdscore/result/found_files.h"

namespace cdscore {

void ComparisonSettings::Declare(Options& options) {
  frame.Declare(options);
  DeclareQuPathCrop(options, qupath_crop);
  options.Add("regions", regions,
              "The annotated fields, a file or a folder; cells outside them do not count");
  options.Add("radius_um", radius, "How far apart two marks of one cell may be").Within(0.01, 100);
  options
      .Add("matching", matching, "assign-first is the paper's order, which loses some true pairs")
      .OneOf({"radius-first", "assign-first"});
}

MatchingProtocol ComparisonSettings::Protocol(Mpp mpp) const {
  return {mpp.ToPixels(radius),
          matching == "assign-first" ? MatchingRule::kAssignFirst : MatchingRule::kRadiusFirst};
}

std::vector<CellFiles> PairCellFiles(const std::vector<fs::path>& sources,
                                     const std::optional<fs::path>& regions, bool all_must_pair,
                                     std::vector<std::string>& warnings) {
  for (const fs::path& source : sources) {
    if (!fs::is_directory(source)) RequireFile(source);
  }
  const auto folders = std::ranges::count_if(sources, IsFolderOfAnnotations);
  std::vector<CellFiles> images;
  if (folders == 0) {
    CellFiles& image = images.emplace_back(
        fs::is_directory(sources[0]) ? sources[0].filename().string() : AnnotationName(sources[0]));
    std::ranges::transform(sources, back_inserter(image.files), FoundFileOf);
  } else if (folders < std::ssize(sources)) {
    throw UsageError("give the cells all as files or all as folders");
  } else {
    const FilesByName first = AnnotationsIn(sources[0], AnnotationUse::kPredictions);
    for (const std::string& name : first.Names())
      images.push_back({name, {first.Require(name, sources[0])}});
    if (images.empty()) throw Error(sources[0], "holds no cell files; check the folder");
    for (const fs::path& source : std::span(sources).subspan(1)) {
      const FilesByName folder = AnnotationsIn(source, AnnotationUse::kPredictions);
      for (CellFiles& image : images)
        image.files.push_back(folder.Require(image.name, image.files[0]));
      std::vector<std::string> extra = folder.Names();
      std::erase_if(extra, [&](const std::string& name) { return first.Find(name).has_value(); });
      if (extra.empty()) continue;
      if (all_must_pair) first.Require(extra[0], folder.Require(extra[0], source));
      warnings.push_back(Format("These have no truth, and are left out: {}.", Join(extra)));
    }
  }
  const FileOrFolder fields(regions, AnnotationUse::kOutlines);
  for (CellFiles& image : images)
    image.fields = fields.For(image.name, image.files[0]).value_or("");
  return images;
}

}  // namespace cdscore
