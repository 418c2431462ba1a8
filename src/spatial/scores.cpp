#include "cdscore/spatial/scores.h"

#include <opencv2/core.hpp>

#include "cdscore/annotation/polygons.h"
#include "cdscore/annotation/read.h"
#include "cdscore/core/text.h"
#include "cdscore/io/log.h"
#include "cdscore/spatial/outline_checks.h"
#include "cdscore/spatial/phenotype.h"

#include <algorithm>
#include "cdscore/core/quantile.h"

namespace cdscore {
namespace {

Raster CheckingRaster(const Box& extent, Mpp mpp) {
  return Raster::Over(
      extent, std::max(std::sqrt(extent.Width() * extent.Height() / 4e6), mpp.ToPixels({2})));
}

void CheckOutlines(const Detection& detection, const OutlineFile& file,
                   const ScoreSettings& settings) {
  const Raster raster = CheckingRaster(detection.overview.extent, detection.mpp);
  Mask tissue = Mask::Of(Merged(detection.pieces), raster);
  cv::Mat unread = cv::Mat::zeros(raster.size, CV_8U);
  for (const Region& region : detection.left_out) {
    const cv::Mat pixels = Mask::Of(region.shape, raster).pixels;
    tissue.pixels |= pixels;
    if (region.name == kNotAnalysed) unread |= pixels;
  }
  RequireOutlinesOnTissue(file.outlines, tissue, settings.min_on_tissue, file.path);
  if (cv::hasNonZero(unread) &&
      cv::hasNonZero(unread &
                     AreaNeededFor(file.outlines, settings.margin, raster, detection.mpp, {0}) &
                     ~Mask::Of(file.outlines.excluded, raster).pixels)) {
    throw Error(file.path,
                "its regions or their margin reach beyond what was analysed; run detect again with "
                "these settings, or without --only-regions");
  }
}

// A census that is absent gives nulls.
Json ToJson(const Census* census) {
  const Census shown = census != nullptr ? *census : Census();
  const auto [immune, tumor, other] = shown.counts;
  Json json = {
      {"area_mm2", shown.area_mm2},
      {"immune", immune},
      {"tumor", tumor},
      {"other", other},
      {"immune_per_mm2", OrNull(shown.Density())},
      {"immune_share",
       OrNull(Ratio(static_cast<double>(immune), static_cast<double>(immune + tumor + other)))},
      {"immune_to_tumor", OrNull(Ratio(static_cast<double>(immune), static_cast<double>(tumor)))}};
  for (Json& figure : json) {
    if (census == nullptr) figure = nullptr;
  }
  return json;
}

Json ToJson(const RegionCensuses& censuses, bool has_tumor) {
  return {{"tissue", ToJson(&censuses.tissue)},
          {"tumor", ToJson(has_tumor ? &censuses.tumor : nullptr)},
          {"margin", ToJson(has_tumor ? &censuses.margin : nullptr)},
          {"core", ToJson(has_tumor ? &censuses.core : nullptr)}};
}

// A model that finds only immune cells says nothing of the others.
void DropOtherClasses(Json& json) {
  if (json.is_object() && json.contains("immune_share")) {
    for (const char* figure : {"tumor", "other", "immune_share", "immune_to_tumor"})
      json[figure] = nullptr;
  } else if (json.is_structured()) {
    std::for_each(json.begin(), json.end(), DropOtherClasses);
  }
}

const std::vector<std::string>& CensusColumns() {
  static const std::vector<std::string> kColumns = {"area_mm2", "immune", "tumor", "other",
                                                    "immune_per_mm2"};
  return kColumns;
}

Table PieceTable(const RegionScores& scores, bool has_tumor, bool only_immune) {
  const std::vector<std::string> regions = {"tumor", "margin", "core"};
  const std::vector<std::string> figures = {"area_mm2", "immune", "immune_per_mm2"};
  Table table{{"piece"}};
  std::ranges::copy(CensusColumns(), back_inserter(table.columns));
  for (const std::string& region : regions) {
    for (const std::string& figure : figures)
      table.columns.push_back(Join(std::array{region, figure}, "_"));
  }
  for (const auto& [number, censuses] : scores.pieces) {
    Json json = ToJson(censuses, has_tumor);
    if (only_immune) DropOtherClasses(json);
    std::vector<Json>& row = table.rows.emplace_back(1, number);
    for (const std::string& column : CensusColumns()) row.push_back(json.at("tissue").at(column));
    for (const std::string& region : regions) {
      for (const std::string& figure : figures) row.push_back(json.at(region).at(figure));
    }
  }
  return table;
}

// Within the tumor if one is outlined, and else in all tissue.
Json Neighbourhoods(const RegionScores& regions, const CellIndex& cells, bool has_tumor, Mpp mpp) {
  const CellIndex in_tumor = cells.Inside(regions.tumor);
  const Cells& within = has_tumor ? in_tumor.All() : cells.All();
  const bool has_nests = std::ranges::count(within, CellClass::kTumor, &Cell::type) > 0;
  const NestSplit split =
      has_nests ? SplitByNests(has_tumor ? regions.tumor : regions.tissue, within, mpp)
                : NestSplit();
  const std::vector<double> distances = DistancesToTumorCells(cells.All(), mpp);
  const auto near = std::ranges::count_if(distances, [](double microns) { return microns <= 20; });
  return {{"nests",
           {{"within", has_tumor ? "tumor" : "tissue"},
            {"nests", ToJson(has_nests ? &split.nests : nullptr)},
            {"stroma", ToJson(has_nests ? &split.stroma : nullptr)}}},
          {"nearest_tumor_cell",
           {{"median_um", OrNull(Quantile(distances, 0.5))},
            {"lower_quartile_um", OrNull(Quantile(distances, 0.25))},
            {"upper_quartile_um", OrNull(Quantile(distances, 0.75))},
            {"share_within_20_um",
             OrNull(Ratio(static_cast<double>(near), static_cast<double>(distances.size())))}}}};
}

Json Phenotypes(const RegionCensuses& total, const ScoreSettings& settings) {
  std::vector<PhenotypePreset> presets(PhenotypePresets().begin(), PhenotypePresets().end());
  if (settings.inflamed_core && settings.excluded_margin) {
    presets.push_back({"custom", *settings.inflamed_core, *settings.excluded_margin,
                       "Cut-offs given for this run."});
  }
  Json json;
  for (const PhenotypePreset& preset : presets) {
    const std::optional<std::string> call =
        Phenotype(preset, total.core.Density(), total.margin.Density());
    json[preset.name] = {{"phenotype", call ? Json(*call) : Json()},
                         {"inflamed_core_per_mm2", preset.inflamed_core},
                         {"excluded_margin_per_mm2", preset.excluded_margin},
                         {"source", preset.source}};
  }
  return json;
}

}  // namespace

void ScoreSettings::Declare(Options& options, bool with_phenotypes) {
  options.Add("role", roles, "A region's role: NAME=tumor, NAME=host or NAME=exclude")
      .OneOf({"tumor", "host", "exclude"});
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
  const Regions regions = ReadRegions(*path, frame.WithQuPathCrop(settings.qupath_crop));
  if (regions.empty())
    throw Error(*path, "outlines no area; export the annotations, not points or detections");
  return {*path, AssignRoles(regions, settings.roles, *path)};
}

Table RegionTable(const Json& regions, const std::vector<std::string>& columns) {
  Table table{{"region"}};
  std::ranges::copy(columns, back_inserter(table.columns));
  for (const auto& [name, figures] : regions.items()) {
    std::vector<Json>& row = table.rows.emplace_back(1, name);
    for (const std::string& column : columns) row.push_back(figures.at(column));
  }
  return table;
}

void DescribeFront(Scores& scores, const OutlineFile& outlines, Mpp mpp) {
  const bool has_tumor = !outlines.outlines.tumor.empty();
  double length = 0;
  for (const Segment& segment : scores.front)
    length += std::sqrt(SquaredDistance(segment.from, segment.to));
  scores.record["front_length_um"] = has_tumor ? Json(mpp.ToMicrons(length).value) : Json();
  Json& warnings = scores.record["warnings"] = Json::array();
  if (!has_tumor && !outlines.path.empty()) {
    warnings.push_back(
        "No region is a tumor, so there is no core or margin; name one with --role NAME=tumor.");
  } else if (has_tumor && scores.front.empty()) {
    warnings.push_back("The tumor borders no host tissue, so it has no front and no margin.");
  }
}

void RequirePieces(const std::vector<int>& numbers, int count) {
  for (const int number : numbers) {
    if (number > count) {
      throw Error(Format("there is no piece {} to exclude, only {}; see the numbers in the report",
                         number, count));
    }
  }
}

Detection DetectionOfCells(Cells cells, const OutlineFile& outlines, const SlideFrame& frame,
                           Mpp mpp) {
  const Shape tissue = Union(std::array{outlines.outlines.Drawn(), outlines.outlines.excluded});
  const Box extent = Bounds(tissue).Grown(mpp.ToPixels(kWidestGap));
  if (mpp.ToMicrons(std::max(extent.Width(), extent.Height())) > Microns{200'000}) {
    throw Error(outlines.path,
                "its outlines span over 200 mm; check --mpp, and that they are in pixels");
  }
  const ShapeIndex index(tissue);
  if (!cells.empty() &&
      std::ranges::none_of(cells, [&](const Cell& cell) { return index.Contains(cell.centre); })) {
    throw Error(
        outlines.path,
        "its outlines miss every cell; check that both files are of one slide, and not shifted");
  }
  const PieceMap pieces(Mask::Of(tissue, CheckingRaster(extent, mpp)), mpp);
  return {.summary = {{"piece_count", pieces.Count()}},
          .frame = frame,
          .mpp = mpp,
          .cells = std::move(cells),
          .pieces = pieces.Split(tissue),
          .overview = {extent}};
}

Scores Score(const Detection& detection, const OutlineFile& outlines,
             const ScoreSettings& settings) {
  const Mpp mpp = detection.mpp;
  if (!outlines.path.empty()) CheckOutlines(detection, outlines, settings);
  RequirePieces(settings.excluded_pieces, detection.summary.value("piece_count", 0));
  std::vector<Piece> pieces = detection.pieces;
  std::erase_if(pieces, [&](const Piece& piece) {
    return std::ranges::count(settings.excluded_pieces, piece.number) > 0;
  });
  const CellIndex all_cells(detection.cells);
  LogDetail("scoring the regions");
  const RegionScores regions =
      ScoreRegions(all_cells, pieces, outlines.outlines, settings.margin, mpp);
  LogDetail("scoring the neighbourhoods");
  const CellIndex cells = all_cells.Inside(regions.tissue);
  const bool has_tumor = !outlines.outlines.tumor.empty();

  Scores scores{.record = {{"regions", ToJson(regions.total, has_tumor)}},
                .pieces = PieceTable(regions, has_tumor, detection.HasOnlyImmune()),
                .outlines = outlines.outlines,
                .front = regions.front,
                .hotspots = FindHotspots(regions.tissue, cells, mpp)};
  Json& record = scores.record;
  for (const auto& [name, census] : regions.named) record["regions"][name] = ToJson(&census);
  for (const Census& census : regions.curve) {
    scores.curve.bins.push_back({settings.margin.CentreOf(scores.curve.bins.size()),
                                 census.area_mm2, static_cast<double>(census.Immune())});
  }
  DescribeFront(scores, outlines, mpp);
  record["excluded_area_mm2"] =
      std::max(mpp.ToMm2(Area(Merged(detection.pieces)) - Area(regions.tissue)), 0.0);
  record.update(Neighbourhoods(regions, cells, has_tumor, mpp));
  record["hotspots"] = Json::array();
  for (const Hotspot& hotspot : scores.hotspots) {
    record["hotspots"]
        .emplace_back(Json{
            {"x", hotspot.centre.x}, {"y", hotspot.centre.y}, {"radius_um", kHotspotRadius.value}})
        .update(ToJson(&hotspot.census));
  }
  const std::optional<CurvePeak> peak = FindPeak(scores.curve);
  record["curve_peak"] = peak ? Json{{"distance_um", peak->distance.value},
                                     {"immune_per_mm2", peak->density},
                                     {"immune_per_mm_of_front", peak->area_under}}
                              : Json();
  record["phenotypes"] = Phenotypes(regions.total, settings);
  const auto unclassified = std::ranges::count_if(
      detection.cells, [](const Cell& cell) { return !IsClassified(cell.type); });
  if (unclassified > 0)
    record["warnings"].push_back(
        Format("{} cells have no class, and are not counted.", unclassified));
  if (detection.HasOnlyImmune()) DropOtherClasses(record);
  scores.regions = RegionTable(record["regions"], CensusColumns());
  return scores;
}

}  // namespace cdscore
