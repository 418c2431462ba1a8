#include "cdscore/spatial/cell_scores.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "cdscore/annotation/polygons.h"
#include "cdscore/core/format.h"
#include "cdscore/core/quantile.h"
#include "cdscore/io/log.h"
#include "cdscore/spatial/cell_contents.h"
#include "cdscore/spatial/outline_checks.h"

namespace cdscore {
namespace {

Raster CheckingRaster(const Box& extent, Mpp mpp) {
  return Raster::Over(
      extent, std::max(std::sqrt(extent.Width() * extent.Height() / 4e6), mpp.ToPixels({2})));
}

std::optional<std::string> CheckOutlines(const TissueOutlines& analysed, const OutlineFile& file,
                                         const ScoreSettings& settings) {
  const Raster raster = CheckingRaster(analysed.extent, analysed.mpp);
  Mask tissue = Mask::Of(Merged(analysed.pieces), raster);
  cv::Mat unread = cv::Mat::zeros(raster.size, CV_8U);
  for (const Region& region : analysed.left_out) {
    const cv::Mat pixels = Mask::Of(region.shape, raster).pixels;
    tissue.pixels |= pixels;
    if (region.name == kNotAnalysed) unread |= pixels;
  }
  std::optional<std::string> doubt =
      CheckOutlinesOnTissue(file.outlines, tissue, settings.min_on_tissue, file.path);
  if (cv::hasNonZero(unread) &&
      cv::hasNonZero(unread &
                     AreaNeededFor(file.outlines, settings.margin, raster, analysed.mpp, {0}) &
                     ~Mask::Of(file.outlines.excluded, raster).pixels)) {
    throw Error(file.path,
                "its regions or their margin reach beyond what was analysed; run detect again with "
                "these settings, or without --only-regions");
  }
  return doubt;
}

TumorDistances DistancesOf(const Cells& cells, CellClass scored, Mpp mpp) {
  const std::vector<double> distances = DistancesToTumorCells(cells, scored, mpp);
  const auto near = std::ranges::count_if(distances, [](double microns) { return microns <= 20; });
  return {.median = Quantile(distances, 0.5),
          .lower_quartile = Quantile(distances, 0.25),
          .upper_quartile = Quantile(distances, 0.75),
          .share_within_20_um =
              Ratio(static_cast<double>(near), static_cast<double>(distances.size()))};
}

std::vector<PhenotypeCall> Phenotypes(const StandardRegions& total, CellClass scored,
                                      const ScoreSettings& settings) {
  std::vector<PhenotypePreset> presets;
  std::ranges::copy_if(
      PhenotypePresets(), back_inserter(presets),
      [&](const PhenotypePreset& preset) { return preset.name == settings.phenotype; });
  if (settings.inflamed_core && settings.excluded_margin)
    presets.push_back({"custom", *settings.inflamed_core, *settings.excluded_margin,
                       "Cut-offs given for this run."});
  const Figure core = total.core.value_or(RegionTotals()).Density(scored);
  const Figure margin = total.margin.value_or(RegionTotals()).Density(scored);
  std::vector<PhenotypeCall> calls;
  for (const PhenotypePreset& preset : presets)
    calls.push_back({preset, Phenotype(preset, core, margin)});
  return calls;
}

}  // namespace

Scores ScoreCells(const CellTable& table, const TissueOutlines& tissue, const OutlineFile& outlines,
                  const ScoreSettings& settings) {
  const Mpp mpp = tissue.mpp;
  const CellClass scored = table.classes.Scored();
  std::optional<std::string> doubt;
  if (!outlines.path.empty()) doubt = CheckOutlines(tissue, outlines, settings);
  RequirePieces(settings.excluded_pieces, tissue.piece_count);
  std::vector<Piece> pieces = tissue.pieces;
  std::erase_if(pieces, [&](const Piece& piece) {
    return std::ranges::count(settings.excluded_pieces, piece.number) > 0;
  });

  const CellContents slide(CellIndex(table.cells), mpp);
  LogDetail("scoring the regions");
  const RegionScores regions = ScoreRegions(slide, pieces, outlines.outlines, settings.margin, mpp);
  Scores scores = Scores::Of(regions, outlines, settings.margin, mpp, [&](const RegionTotals& bin) {
    return static_cast<double>(bin.Count(scored));
  });

  if (doubt) scores.held.push_back(*doubt);
  LogDetail("scoring the neighbourhoods");
  const CellIndex cells = slide.Indexed().Inside(regions.tissue);
  const double excluded_mm2 = mpp.ToMm2(Area(Merged(tissue.pieces)) - Area(regions.tissue));
  scores.cells.excluded_area_mm2 = std::max(excluded_mm2, 0.0);
  scores.cells.phenotypes = Phenotypes(regions.total, scored, settings);
  scores.cells.positivity = settings.positivity;
  const CellIndex in_tumor = cells.Inside(regions.tumor);
  tbb::parallel_invoke(
      [&] {
        if (!scores.HasTumor() || !tissue.epithelium) return;
        std::tie(scores.regions.intraepithelial, scores.regions.stromal) =
            SplitByEpithelium(regions.tumor, *tissue.epithelium, in_tumor.All(), mpp);
      },
      [&] { scores.cells.nearest_tumor_cell = DistancesOf(cells.All(), scored, mpp); },
      [&] {
        scores.cells.hotspots = scores.HasTumor()
                                    ? FindHotspots(regions.tumor, in_tumor, scored, mpp)
                                    : FindHotspots(regions.tissue, cells, scored, mpp);
      });
  const auto unclassified =
      std::ranges::count_if(table.cells, [](const Cell& cell) { return !IsClassified(cell.type); });
  if (unclassified > 0)
    scores.warnings.push_back(Format("{} cells have no class, and are not counted.", unclassified));
  return scores;
}

TissueOutlines TissueOfOutlines(const Cells& cells, const OutlineFile& outlines, Mpp mpp) {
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
  return {
      .mpp = mpp, .extent = extent, .piece_count = pieces.Count(), .pieces = pieces.Split(tissue)};
}

}  // namespace cdscore
