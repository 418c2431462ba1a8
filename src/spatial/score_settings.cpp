#include "cdscore/spatial/score_settings.h"

#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {

void ScoreSettings::Declare(Options& options, bool with_phenotypes) {
  options
      .Add("role", roles,
           "A region's role: NAME=tumor, host or exclude; or NAME=measure for only a row")
      .OneOf({"tumor", "host", "exclude", "measure"});
  options.Add("margin_um", margin.width, "The margin's width on either side of the front")
      .Within(1, 10'000);
  options.Add("host_depth_um", margin.host_depth, "How deep host tissue must be to make a front")
      .Within(10, 2000);
  options.Add("bin_um", margin.bin, "The width of the curve's bins").Within(2, 1000);
  options.Add("curve_um", margin.reach, "The curve's reach on either side of the front")
      .Within(10, 10'000);
  options
      .Add("exclude_piece", excluded_pieces,
           "A piece of tissue to leave out, by its number in the report")
      .Within(1, 1e6);
  options.Add("min_on_tissue", min_on_tissue, "The share of the outlines that must lie on tissue")
      .Within(0, 1);
  if (with_phenotypes) {
    options.Add("inflamed_core_per_mm2", inflamed_core, "Your own phenotype cut-off for the core")
        .Within(0, 1e6);
    options
        .Add("excluded_margin_per_mm2", excluded_margin,
             "Your own phenotype cut-off for the margin")
        .Within(0, 1e6);
  }
  DeclareQuPathCrop(options, qupath_crop);
}

OutlineFile OutlineFile::Read(const std::optional<fs::path>& path, const SlideFrame& frame,
                              const ScoreSettings& settings) {
  if (settings.inflamed_core.has_value() != settings.excluded_margin.has_value()) {
    throw UsageError("give both --inflamed-core-per-mm2 and --excluded-margin-per-mm2, or neither");
  }
  if (!path) return {};
  auto [regions, skipped] = ReadDrawing(*path, frame.WithQuPathCrop(settings.qupath_crop));
  if (regions.empty()) {
    throw Error(*path,
                Format("outlines no area; export closed annotations, not points or detections. {}",
                       Join(Describe(skipped), " ")));
  }
  OutlineFile file{*path, AssignRoles(regions, settings.roles, *path), Describe(skipped)};
  std::erase_if(skipped, [&](const SkippedMark& mark) {
    return !mark.may_be_outline || !DecidesTheTumor(mark.name, settings.roles);
  });
  for (const std::string& sentence : Describe(skipped))
    file.held.push_back(sentence + " Close it, or delete it.");
  return file;
}

void RequirePieces(const std::vector<int>& numbers, int count) {
  for (const int number : numbers) {
    if (number > count) {
      throw Error(Format("there is no piece {} to exclude, only {}; see the numbers in the report",
                         number, count));
    }
  }
}

}  // namespace cdscore
