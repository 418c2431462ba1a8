#include "cdscore/spatial/score_settings.h"

#include <algorithm>

#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/spatial/phenotype.h"

namespace cdscore {

namespace {

// One width is recorded as a number, and several as a list.
void DeclareWidths(Options& options, MarginRule& margin) {
  Option& option =
      options
          .Add("margin_um", margin.further_widths,
               "The margin's width on either side of the front; give it again for further widths")
          .Within(1, 10'000);
  option.set = [&margin](const Json& value, const fs::path& folder) {
    std::vector<Microns> widths;
    for (const Microns width : Field<std::vector<Microns>>::Read(value, folder)) {
      if (std::ranges::count(widths, width) == 0) widths.push_back(width);
    }
    if (widths.empty() || widths.size() > 10) throw UsageError("give from one to ten widths");
    margin.width = widths[0];
    margin.further_widths.assign(widths.begin() + 1, widths.end());
  };
  option.get = [&margin] {
    Json widths = Field<std::vector<Microns>>::Write(margin.further_widths);
    widths.insert(widths.begin(), margin.width.value);
    return widths.size() == 1 ? widths[0] : widths;
  };
}

}  // namespace

void ScoreSettings::Declare(Options& options, bool of_cells) {
  options
      .Add("role", roles,
           "A region's role: NAME=tumor, host or exclude; or NAME=measure for only a row")
      .OneOf({"tumor", "host", "exclude", "measure"});
  DeclareWidths(options, margin);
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
  if (of_cells) {
    options.Add("inflamed_core_per_mm2", inflamed_core, "Your own phenotype cut-off for the core")
        .Within(0, 1e6);
    options
        .Add("excluded_margin_per_mm2", excluded_margin,
             "Your own phenotype cut-off for the margin")
        .Within(0, 1e6);
  }
  DeclareQuPathCrop(options, qupath_crop);
  if (!of_cells) return;
  std::vector<std::string> presets;
  for (const PhenotypePreset& preset : PhenotypePresets()) presets.push_back(preset.name);
  options.Add("phenotype", phenotype, "Give the phenotype under these published cut-offs")
      .OneOf(presets);
  positivity.Declare(options);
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
