#include "cdscore/workflow/summarise.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/spatial/census.h"
#include "cdscore/spatial/density_map.h"
#include "cdscore/tissue/staining.h"

namespace cdscore {
namespace {

// The fields with the most immune cells, the most tumor cells, and the most other cells.
std::vector<Snapshot> PickFields(const Slide& slide, const Raster& overview, const Cells& cells,
                                 Mpp mpp) {
  const Raster grid = Raster::Over(overview.extent, mpp.ToPixels({140}));
  std::vector<cv::Point> picked;
  for (const CellClass type : kClasses) {
    cv::Mat counts = CountsOn(grid, cells, type);
    for (const cv::Point taken : picked) counts.at<float>(taken) = 0;
    double most = 0;
    cv::Point place;
    cv::minMaxLoc(counts, nullptr, &most, nullptr, &place);
    if (most > 0) picked.push_back(place);
  }
  std::vector<Snapshot> fields(picked.size());
  tbb::parallel_for(size_t{0}, picked.size(), [&](size_t i) {
    fields[i] = Snapshot::Of(slide, grid.BoxOf({picked[i], cv::Size(1, 1)}), 1000);
  });
  return fields;
}

Json PieceFigures(const Detection& detection, const PieceMap& map) {
  std::vector<Census> censuses(map.Count() + 1);
  for (const Cell& cell : detection.cells) censuses[map.NumberAt(cell.centre)].Count(cell);
  Json figures = Json::array();
  for (const Piece& piece : detection.pieces) {
    Census& census = censuses[piece.number];
    census.area_mm2 = detection.mpp.ToMm2(Area(piece.shape));
    const auto [immune, tumor, other] = census.counts;
    figures.push_back({{"piece", piece.number},
                       {"area_mm2", census.area_mm2},
                       {"immune", immune},
                       {"tumor", tumor},
                       {"other", other},
                       {"immune_per_mm2", OrNull(census.Density())}});
  }
  return figures;
}

std::vector<std::string> Warnings(const Slide& slide, const Survey& survey, Stain stain,
                                  double tissue_mm2, double artefact_mm2) {
  std::vector<std::string> warnings;
  if (tissue_mm2 == 0)
    warnings.emplace_back("No tissue was found to analyse, so there are no densities.");
  if (artefact_mm2 > 0.1 * (tissue_mm2 + artefact_mm2)) {
    warnings.push_back(FormatNumber(100 * artefact_mm2 / (tissue_mm2 + artefact_mm2), 0) +
                       "% of the tissue is left out as artefact; see the overview.");
  }
  if (survey.stain && survey.stain != stain) {
    warnings.push_back("The slide looks like " + Title(*survey.stain) + ", and was scored as " +
                       Title(stain) + " because --stain said so.");
  }
  if (const std::optional<Mpp> stated = slide.PlausibleMpp();
      stated && std::abs(stated->value / survey.mpp.value - 1) > 0.05) {
    warnings.push_back("The slide states " + FormatNumber(stated->value, 4) +
                       " um/px, and was scored at the given " + FormatNumber(survey.mpp.value, 4) +
                       ".");
  }
  if (survey.mpp > Mpp{0.7})
    warnings.emplace_back(
        "The scan is coarser than 0.7 um/px; small and crowded cells will be missed.");
  return warnings;
}

}  // namespace

Detection Summarise(const Slide& slide, const Survey& survey, const PieceMap& pieces,
                    Findings findings, Regions skipped) {
  const Mpp mpp = survey.mpp;
  const Raster& raster = survey.overview.raster;
  Detection detection{.frame = slide.Frame(mpp), .mpp = mpp, .cells = std::move(findings.cells)};
  const Census census{mpp.ToMm2(findings.searched.Area()), CountByClass(detection.cells)};
  Json artefact_areas;
  double artefact_mm2 = 0;
  Staining staining;
  const auto trace_outlines = [&] {
    detection.pieces = pieces.Split(findings.searched.Outline());
    for (const Artefact artefact : kArtefacts) {
      Mask mask{raster, findings.artefacts == static_cast<int>(artefact)};
      const double area = mpp.ToMm2(mask.Area());
      artefact_areas[Name(artefact)] = area;
      artefact_mm2 += area;
      if (area == 0) continue;
      mask.RemoveCornerContacts();
      detection.left_out.push_back({"Artefact: " + Name(artefact), mask.Outline()});
    }
  };
  tbb::parallel_invoke(
      trace_outlines, [&] { detection.fields = PickFields(slide, raster, detection.cells, mpp); },
      [&] {
        // A small region's overview is too coarse to look at.
        constexpr int kLongestSide = 1400;
        const bool small = std::max(raster.size.width, raster.size.height) < kLongestSide / 4;
        detection.overview = small ? Snapshot::Of(slide, raster.extent, kLongestSide)
                                   : Snapshot::Of(survey.overview.rgb, raster.extent, kLongestSide);
      },
      [&] {
        staining = JudgeStaining(survey.overview, survey.tissue.glass, detection.cells,
                                 findings.stain, census.area_mm2);
      });

  double unread_mm2 = 0;
  for (Region& region : skipped) {
    if (region.shape.empty()) continue;
    if (region.name == kNotAnalysed) unread_mm2 += mpp.ToMm2(Area(region.shape));
    detection.left_out.push_back(std::move(region));
  }
  std::vector<std::string> warnings =
      Warnings(slide, survey, findings.stain, census.area_mm2, artefact_mm2);
  std::ranges::move(staining.warnings, back_inserter(warnings));
  if (unread_mm2 > 0)
    warnings.push_back(
        Readable(unread_mm2, 2) +
        " mm2 of tissue away from the regions was not analysed, and is in no figure.");
  Json counts;
  Json densities;
  for (const CellClass type : kClasses) {
    counts[Name(type)] = census.counts[Index(type)];
    densities[Name(type)] = OrNull(census.Density(type));
  }
  detection.summary = {
      {"name", BaseName(slide.Path())},
      {"format", slide.Info().format},
      {"width_px", slide.Info().size.width},
      {"height_px", slide.Info().size.height},
      {"mpp", mpp.value},
      {"stain", Name(findings.stain)},
      {"marker", nullptr},
      {"tissue_area_mm2", census.area_mm2},
      {"counts", counts},
      {"density_per_mm2", densities},
      {"artefact_area_mm2", artefact_mm2},
      {"artefact_areas_mm2", artefact_areas},
      {"not_analysed_area_mm2", unread_mm2},
      {"optical_density",
       {{"haematoxylin", OrNull(staining.haematoxylin)}, {"dab", OrNull(staining.dab)}}},
      {"warnings", warnings},
      {"model", findings.model},
      {"piece_count", pieces.Count()},
      {"pieces", PieceFigures(detection, pieces)}};
  return detection;
}

}  // namespace cdscore
