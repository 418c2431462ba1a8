#include "cdscore/analysis/export.h"

#include <algorithm>
#include <array>
#include <set>

#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/io/files.h"
#include "cdscore/result/slide_files.h"

namespace cdscore {
namespace {

struct ExportedResult : SlideResult {
  fs::path folder;
};

void WriteQuPath(const fs::path& path, const ExportedResult& result, Point origin) {
  WriteCellsGeoJson(path, result.cells, origin);
}

void WriteAsap(const fs::path& path, const ExportedResult& result, Point /*origin*/) {
  WriteCellsAsap(path, result.cells);
}

void WriteParquet(const fs::path& path, const ExportedResult& result, Point /*origin*/) {
  const std::optional<ScoredOutlines> scored =
      ReadScoredOutlines(result.folder, result.summary.slide.frame);
  CellTable table = result.cells;
  CellPlaces places;
  if (scored) {
    std::vector<Piece> pieces = result.tissue.pieces;
    std::erase_if(pieces, [&](const Piece& piece) {
      return std::ranges::count(scored->settings.excluded_pieces, piece.number) > 0;
    });
    places = PlaceCells(table.cells, pieces, scored->outlines, scored->settings.margin,
                        result.tissue.mpp);
    table.measurements.push_back({"distance_um", 1, places.distances_um});
  }
  WriteCellsParquet(path, table, places.regions);
}

void WriteTumorOutline(const fs::path& path, const ExportedResult& result, Point origin) {
  const Shape tumor = ProposeTumorOutline(Merged(result.tissue.pieces), result.tissue.epithelium,
                                          result.cells.cells, result.tissue.mpp);
  if (tumor.empty())
    throw Error(result.summary.slide.name,
                "has no stretch of epithelium to outline; draw the tumor in QuPath");
  WriteFile(path, RegionsGeoJson({{"Tumor", tumor}}, origin, ColourOf(CellClass::kTumor)));
}

struct ExportFormat {
  const char* name;
  const char* extension;
  void (*write)(const fs::path& path, const ExportedResult& result, Point origin);
  bool lists_cells = true;
  const char* advice = "";
};

constexpr std::array kFormats = {
    ExportFormat{"qupath", ".geojson.gz", WriteQuPath}, ExportFormat{"asap", ".xml", WriteAsap},
    ExportFormat{"parquet", ".parquet", WriteParquet},
    ExportFormat{"tumor-outline", ".geojson", WriteTumorOutline, /*lists_cells=*/false,
                 "A proposal: normal epithelium counts as tumor. Correct it in QuPath, then give "
                 "it to score --regions.\n"}};

// Keeps the cells of the named classes, and returns those names as the model spells them.
std::vector<std::string> KeepClasses(CellTable& table, const std::vector<std::string>& names) {
  std::set<CellClass> kept;
  std::vector<std::string> spelled;
  for (const std::string& name : names) {
    const CellClass type = table.classes.Require(name, "class");
    kept.insert(type);
    spelled.push_back(table.classes.Name(type));
  }
  table.KeepIf([&](const Cell& cell) { return kept.contains(cell.type); });
  return spelled;
}

}  // namespace

void ExportSettings::Declare(Options& options) {
  std::vector<std::string> names;
  for (const ExportFormat& one : kFormats) names.emplace_back(one.name);
  options.Add("result", result, "The folder that detect made for one slide").Positional();
  options.Add("to", format, "What to write").OneOf(names);
  options.Add("class", classes, "Only cells of this class, such as immune");
  DeclareQuPathCrop(options, qupath_crop);
}

Outcome Export(const ExportSettings& settings, const Output& output) {
  if (settings.result.empty() || !settings.format)
    throw UsageError("export needs a result folder and --to");
  const ExportFormat& format = *std::ranges::find(kFormats, *settings.format, &ExportFormat::name);
  if (!format.lists_cells && !settings.classes.empty())
    throw UsageError(Format("--class does not go with --to {}", format.name));
  ExportedResult result{ReadCellResult(settings.result), settings.result};
  std::string content = format.lists_cells ? "cells" : format.name;
  if (!settings.classes.empty()) content = Join(KeepClasses(result.cells, settings.classes), "-");

  const std::string name =
      Format("{}-{}{}", settings.result.filename().string(), content, format.extension);
  // The record is hidden: many exports share a folder, and each is a single file.
  ResultFolder folder(output.At(output.Folder()), Format(".{}.record", name),
                      {ReadSummary(settings.result).index.inputs_digest, settings.qupath_crop});
  format.write(folder.Stage(name), result,
               result.summary.slide.frame.WithQuPathCrop(settings.qupath_crop).qupath_origin);
  folder.Commit({{"config", RecordOf(settings)}});
  return {Format("{}\n{}", (output.Folder() / name).string(), format.advice)};
}

}  // namespace cdscore
