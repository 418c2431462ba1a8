#include "cdscore/spatial/detection.h"

#include <tbb/parallel_invoke.h>

#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

constexpr const char* kTissueFile = "tissue.geojson";
constexpr const char* kLeftOutFile = "excluded.geojson";
constexpr std::string_view kPiecePrefix = "Tissue ";

std::string PictureFile(size_t index) {
  return index == 0 ? kOverviewFile : "pictures/field-" + std::to_string(index) + ".jpg";
}

Json ToJson(Point point) { return {point.x, point.y}; }
Point ToPoint(const Json& json) { return {json.at(0), json.at(1)}; }

Error DamagedSummary(const fs::path& folder) {
  return {folder / kSummaryFile, "is damaged; run detect again"};
}

}  // namespace

Json Detection::Save(ResultFolder& result) const {
  const fs::path csv = result.Stage(kCellsFile);
  const fs::path geojson = result.Stage("cells.geojson.gz");
  tbb::parallel_invoke([&] { WriteCellsCsv(csv, cells); },
                       [&] { WriteCellsGeoJson(geojson, cells, frame.qupath_origin); });
  return SaveTissue(result);
}

Json Detection::SaveTissue(ResultFolder& result) const {
  Regions tissue;
  for (const Piece& piece : pieces)
    tissue.push_back({std::string(kPiecePrefix) + std::to_string(piece.number), piece.shape});

  result.Write(kTissueFile, RegionsGeoJson(tissue, frame.qupath_origin, 0x495057));
  result.Write(kLeftOutFile, RegionsGeoJson(left_out, frame.qupath_origin, 0xae3ec9));

  return SaveOverview(result);
}

Json Detection::SaveOverview(ResultFolder& result) const {
  Json record = summary;
  record["frame"] = {{"qupath_origin", ToJson(frame.qupath_origin)}};
  if (frame.glass) {
    record["frame"]["glass_centre"] = ToJson(frame.glass->centre);
    record["frame"]["pixels_per_nm"] = ToJson(frame.glass->pixels_per_nm);
  }
  for (size_t i = 0; i <= fields.size(); ++i) {
    const Snapshot& picture = i == 0 ? overview : fields[i - 1];
    result.Write(PictureFile(i), picture.jpeg);
    record["pictures"].push_back({{"file", PictureFile(i)},
                                  {"from", ToJson(picture.extent.min)},
                                  {"to", ToJson(picture.extent.max)}});
  }
  return record;
}

Detection Detection::LoadSummary(const fs::path& folder) {
  if (!fs::exists(folder / kSummaryFile)) {
    throw Error(folder, "has no summary.json; name the folder that detect made for one slide");
  }
  Detection detection{ReadRecord(folder / kSummaryFile)};
  try {
    detection.frame.mpp = detection.mpp = {detection.summary.at("mpp")};
    const Json& frame = detection.summary.at("frame");
    detection.frame.qupath_origin = ToPoint(frame.at("qupath_origin"));
    if (frame.contains("glass_centre"))
      detection.frame.glass = {ToPoint(frame.at("glass_centre")),
                               ToPoint(frame.at("pixels_per_nm"))};
  } catch (const Json::exception&) {
    throw DamagedSummary(folder);
  }
  if (!IsScorable(detection.mpp,
                  detection.summary.contains("verdict") ? kCoarsestOverviewMpp : kCoarsestMpp))
    throw DamagedSummary(folder);
  return detection;
}

Detection Detection::Load(const fs::path& folder) {
  Detection detection = LoadSummary(folder);
  if (detection.summary.contains("method"))
    throw Error(folder, "holds no cells; name a result of cdscore detect");
  const auto load_outlines = [&] {
    for (Region& region : ReadRegions(folder / kTissueFile, detection.frame)) {
      const std::optional<int> number =
          ParseWholeNumber(ReplaceAll(region.name, kPiecePrefix, ""), 1);
      if (!number) throw Error(folder / kTissueFile, "has been edited; run detect again");
      detection.pieces.push_back({*number, std::move(region.shape)});
    }
    detection.left_out = ReadRegions(folder / kLeftOutFile, detection.frame);
  };
  tbb::parallel_invoke([&] { detection.cells = ReadCells(folder / kCellsFile, detection.frame); },
                       load_outlines);
  try {
    double expected = 0;
    for (const Json& count : detection.summary.at("counts"))
      expected += count.is_null() ? 0 : count.get<double>();
    // A copy that was cut short would otherwise pass for tissue with fewer cells.
    if (expected != static_cast<double>(detection.cells.size())) {
      throw Error(folder / kCellsFile, Format("does not hold the {} cells of its summary; copy it "
                                              "again, or score edited cells with --cells",
                                              FormatNumber(expected, 0)));
    }
    for (size_t i = 0; const Json& picture : detection.summary.at("pictures")) {
      (i == 0 ? detection.overview : detection.fields.emplace_back()) =
          Snapshot{Box{ToPoint(picture.at("from")), ToPoint(picture.at("to"))},
                   ReadBytes(folder / PictureFile(i))};
      ++i;
    }
  } catch (const Json::exception&) {
    throw DamagedSummary(folder);
  }
  return detection;
}

}  // namespace cdscore
