#include "cdscore/result/slide_files.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/io/files.h"
#include "cdscore/result/file_names.h"
#include "cdscore/result/score_files.h"
#include "cdscore/result/summary_file.h"
#include "cdscore/result/versions.h"

namespace cdscore {
namespace {

constexpr const char* kTissueFile = "tissue.geojson";
constexpr const char* kLeftOutFile = "excluded.geojson";
constexpr const char* kEpitheliumFile = "epithelium.geojson";
constexpr const char* kScoredRegionsFile = "regions.geojson";
constexpr const char* kGalleryFile = "pictures/gallery.jpg";
constexpr std::string_view kPiecePrefix = "Tissue ";

std::string PictureFile(size_t index) {
  return index == 0 ? kOverviewFile : Format("pictures/field-{}.jpg", index);
}

void WriteCells(const CellTable& cells, Point origin, ResultFolder& folder) {
  const fs::path csv = folder.Stage(kCellsFile);
  const fs::path geojson = folder.Stage("cells.geojson.gz");
  tbb::parallel_invoke([&] { WriteCellsCsv(csv, cells); },
                       [&] { WriteCellsGeoJson(geojson, cells, origin); });
}

void WriteTissue(const TissueOutlines& tissue, Point origin, ResultFolder& folder) {
  Regions pieces;
  for (const Piece& piece : tissue.pieces)
    pieces.push_back({Format("{}{}", kPiecePrefix, piece.number), piece.shape});
  folder.Write(kTissueFile, RegionsGeoJson(pieces, origin, 0x495057));
  folder.Write(kLeftOutFile, RegionsGeoJson(tissue.left_out, origin, 0xae3ec9));
  if (tissue.epithelium)
    folder.Write(kEpitheliumFile,
                 RegionsGeoJson({{"Epithelium", *tissue.epithelium}}, origin, 0xf06595));
}

Json WritePictures(const SlideResult& result, ResultFolder& folder) {
  Json list;
  for (size_t i = 0; i <= result.fields.size(); ++i) {
    const Snapshot& picture = i == 0 ? result.overview : result.fields[i - 1];
    const auto [from, to] = picture.extent;
    folder.Write(PictureFile(i), picture.jpeg);
    list.push_back({{"file", PictureFile(i)}, {"from", {from.x, from.y}}, {"to", {to.x, to.y}}});
  }
  return list;
}

void SetHeld(Json& record, std::vector<std::string> held, const Scores& scores) {
  std::ranges::copy(scores.held, back_inserter(held));
  record["held"] = held;
  record["held_for_outlines"] = scores.held;
}

Json ReadSummaryRecord(const fs::path& folder) {
  if (IsSlideResult(folder)) return ReadRecord(folder / kSummaryFile);
  throw Error(folder, "has no summary.json; name the folder that detect made for one slide");
}

Error DamagedSummary(const fs::path& folder) {
  return {folder / kSummaryFile, "is damaged; analyse the slide again"};
}

SlideSummary CheckedSummaryOf(const Json& record, const fs::path& folder) {
  try {
    return SummaryOf(record);
  } catch (const Json::exception&) {
    throw DamagedSummary(folder);
  } catch (const Error&) {
    throw DamagedSummary(folder);
  }
}

// The pictures, and the names of the measurements.
void ReadLists(const Json& record, const fs::path& folder, SlideResult& result) {
  try {
    for (size_t i = 0; const Json& picture : record.at("pictures")) {
      const Json& from = picture.at("from");
      const Json& to = picture.at("to");
      result.fields.push_back({Box{{from.at(0), from.at(1)}, {to.at(0), to.at(1)}},
                               ReadBytes(folder / PictureFile(i++))});
    }
    for (const Json& cell : At(record, "/gallery"))
      result.gallery.cells.push_back({cell.at("density"), cell.at("positive")});
    if (!result.gallery.cells.empty()) result.gallery.jpeg = ReadBytes(folder / kGalleryFile);
    for (const Json& column : At(record, "/measurements"))
      result.cells.measurements.push_back(
          {column.at("name"), std::clamp<int>(column.at("decimals"), 0, 9)});
  } catch (const Json::exception&) {
    throw DamagedSummary(folder);
  }
  if (result.fields.empty()) throw DamagedSummary(folder);
  result.overview = result.fields.front();
  result.fields.erase(result.fields.begin());
}

TissueOutlines ReadTissue(const fs::path& folder, const SlideSummary& summary, const Box& extent) {
  const SlideFrame& frame = summary.slide.frame;
  TissueOutlines tissue{summary.slide.mpp, extent, summary.tissue.piece_count};
  for (Region& region : ReadRegions(folder / kTissueFile, frame)) {
    const std::optional<int> number =
        ParseWholeNumber(ReplaceAll(region.name, kPiecePrefix, ""), 1);
    if (!number) throw Error(folder / kTissueFile, "has been edited; run detect again");
    tissue.pieces.push_back({*number, std::move(region.shape)});
  }
  tissue.left_out = ReadRegions(folder / kLeftOutFile, frame);
  if (!summary.OfCells().epithelium_area_mm2) return tissue;
  Regions epithelium = ReadRegions(folder / kEpitheliumFile, frame);
  tissue.epithelium = epithelium.empty() ? Shape() : std::move(epithelium[0].shape);
  return tissue;
}

}  // namespace

Regions NodeOutlines(const NodeDetections& detections) {
  Regions outlines;
  for (const Node& node : detections.nodes)
    outlines.push_back({Format("Node {}", outlines.size() + 1), node.shape});
  return outlines;
}

Json WriteSlideResult(const SlideResult& result, const Scores* scores, const Json& config,
                      const std::string& methods, ResultFolder& folder) {
  const SlideSummary& summary = result.summary;
  const Point origin = summary.slide.frame.qupath_origin;
  Json record = WithProvenance(SummaryRecord(summary), config);
  switch (summary.Kind()) {
    case ResultKind::kCells:
      WriteCells(result.cells, origin, folder);
      if (!result.gallery.cells.empty()) folder.Write(kGalleryFile, result.gallery.jpeg);
      for (const auto& [density, positive] : result.gallery.cells)
        record["gallery"].push_back(
            {{"density", std::round(density * 1e3) / 1e3}, {"positive", positive}});
      WriteTissue(result.tissue, origin, folder);
      for (const Measurement& column : result.cells.measurements)
        record["measurements"].push_back({{"name", column.name}, {"decimals", column.decimals}});
      break;
    case ResultKind::kArea:
      WriteTissue(result.tissue, origin, folder);
      if (scores != nullptr && !scores->drawn.path.empty())
        WriteScoreTables(*scores, summary.ScoredMeasure(), folder);
      record["methods"] = methods;
      break;
    case ResultKind::kNodes:
      folder.Write(kNodesFile,
                   RegionsGeoJson(NodeOutlines(summary.OfNodes()), origin, kTintColour));
      break;
  }
  if (scores != nullptr) SetHeld(record, summary.held, *scores);
  record["pictures"] = WritePictures(result, folder);
  return record;
}

Json WriteCellScores(const Scores& scores, const SlideSummary& summary, const Json& config,
                     const std::string& methods, ResultFolder& folder) {
  const Measure measure = summary.ScoredMeasure();
  folder.SharesFilesWith(kSummaryFile);
  WriteScoreTables(scores, measure, folder);
  if (const Outlines& outlines = scores.drawn.outlines; !scores.drawn.path.empty()) {
    Regions regions = {{"Tumor", outlines.tumor}, {"Exclude", outlines.excluded}};
    std::ranges::copy(outlines.named, back_inserter(regions));
    folder.Write(kScoredRegionsFile, RegionsGeoJson(regions, summary.slide.frame.qupath_origin,
                                                    ColourOf(CellClass::kTumor)));
  }
  Json record = ScoresRecord(scores, measure);
  SetHeld(record, summary.held, scores);
  record["methods"] = methods;
  return WithProvenance(record, config);
}

void MirrorHeldOutlines(const fs::path& folder, const Scores& scores) {
  Json record = ReadSummaryRecord(folder);
  if (record.value("held_for_outlines", std::vector<std::string>()) == scores.held) return;
  SetHeld(record, CheckedSummaryOf(record, folder).held, scores);
  // A cohort knows edited cells by their being younger than the summary.
  const fs::file_time_type written = fs::last_write_time(folder / kSummaryFile);
  ReplaceFile(folder / kSummaryFile, Dump(record));
  fs::last_write_time(folder / kSummaryFile, written);
}

bool IsSlideResult(const fs::path& folder) { return fs::exists(folder / kSummaryFile); }

StoredSummary ReadSummary(const fs::path& folder) {
  const Json record = ReadSummaryRecord(folder);
  return {CheckedSummaryOf(record, folder), RecordIndex::Of(record)};
}

SlideResult ReadCellResult(const fs::path& folder) {
  const Json record = ReadSummaryRecord(folder);
  SlideResult result{CheckedSummaryOf(record, folder)};
  if (result.summary.Kind() != ResultKind::kCells)
    throw Error(folder, "holds no cells; name a result of cdscore detect");
  const CellFigures& figures = result.summary.OfCells();
  result.cells.classes = figures.classes;
  ReadLists(record, folder, result);
  tbb::parallel_invoke(
      [&] { ReadCellsInto(result.cells, folder / kCellsFile); },
      [&] { result.tissue = ReadTissue(folder, result.summary, result.overview.extent); });
  const int64_t expected = std::reduce(figures.total.counts.begin(), figures.total.counts.end());
  // A copy that was cut short would otherwise pass for tissue with fewer cells.
  if (expected != std::ssize(result.cells.cells)) {
    throw Error(folder / kCellsFile, Format("does not hold the {} cells of its summary; copy it "
                                            "again, or score edited cells with --cells",
                                            expected));
  }
  return result;
}

std::optional<ScoredOutlines> ReadScoredOutlines(const fs::path& folder, const SlideFrame& frame) {
  if (!fs::exists(folder / kScoredRegionsFile)) return std::nullopt;
  ScoredOutlines scored;
  for (Region& region : ReadRegions(folder / kScoredRegionsFile, frame)) {
    if (region.name == "Tumor") scored.outlines.tumor = std::move(region.shape);
    if (region.name == "Exclude") scored.outlines.excluded = std::move(region.shape);
  }
  const Json record = ReadRecord(folder / kScoresFile);
  Json config = Json::object();
  for (const char* key : {"margin_um", "host_depth_um", "exclude_piece"})
    config[key] = At(record, Format("/config/{}", key));
  Options(scored.settings).Apply(config, folder);
  return scored;
}

}  // namespace cdscore
