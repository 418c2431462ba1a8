#include "cdscore/workflow/summarise.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include "cdscore/core/marker.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/spatial/census.h"
#include "cdscore/spatial/density_map.h"
#include "cdscore/tissue/nucleus_size.h"
#include "cdscore/tissue/slide_checks.h"
#include "cdscore/tissue/staining.h"

#include <algorithm>

namespace cdscore {
namespace {

Json CountsOf(const Census& census, bool only_immune) {
  Json counts;
  for (const CellClass type : kClasses)
    counts[Name(type)] =
        only_immune && type != CellClass::kImmune ? Json() : Json(census.counts[Index(type)]);
  return counts;
}

Json PieceFigures(const Detection& detection, const PieceMap& map) {
  std::vector<Census> censuses(map.Count() + 1);
  for (const Cell& cell : detection.cells) censuses[map.NumberAt(cell.centre)].Count(cell);
  Json figures = Json::array();
  for (const Piece& piece : detection.pieces) {
    Census& census = censuses[piece.number];
    census.area_mm2 = detection.mpp.ToMm2(Area(piece.shape));
    Json& entry =
        figures.emplace_back(Json{{"piece", piece.number}, {"area_mm2", census.area_mm2}});
    entry.update(CountsOf(census, detection.HasOnlyImmune()));
    entry["immune_per_mm2"] = OrNull(census.Density());
  }
  return figures;
}

std::vector<std::string> Warnings(const TissueDetection& survey, Stain stain, double tissue_mm2,
                                  double artefact_mm2) {
  std::vector<std::string> warnings;
  if (tissue_mm2 == 0)
    warnings.emplace_back("No tissue was found to analyse, so there are no densities.");
  if (artefact_mm2 > 0.1 * (tissue_mm2 + artefact_mm2)) {
    warnings.push_back(FormatNumber(100 * artefact_mm2 / (tissue_mm2 + artefact_mm2), 0) +
                       "% of the tissue is left out as artefact; see the overview.");
  }
  if (survey.look.stain && survey.look.stain != stain) {
    warnings.push_back(
        Format("The slide looks like {}, and was scored as {} because the options said so.",
               Title(*survey.look.stain), Title(stain)));
  } else if (survey.look.pink && stain == Stain::kIhc) {
    warnings.emplace_back(
        "The slide is pink all over, and was scored as IHC with a red chromogen. If it is H&E with "
        "much blood, give --stain he.");
  }
  if (const std::optional<Mpp> stated = survey.slide.PlausibleMpp();
      stated && std::abs(stated->value / survey.mpp.value - 1) > 0.05) {
    warnings.push_back(Format("The slide states {} um/px, and was scored at the given {}.",
                              FormatNumber(stated->value, 4), FormatNumber(survey.mpp.value, 4)));
  }
  if (survey.mpp > Mpp{0.7})
    warnings.emplace_back(
        "The scan is coarser than 0.7 um/px; small and crowded cells will be missed.");
  return warnings;
}

}  // namespace

Raster FieldGrid(const TissueDetection& survey) {
  return Raster::Over(survey.overview.raster.extent, survey.mpp.ToPixels({140}));
}

std::vector<Snapshot> PickFields(const Raster& grid, const std::vector<cv::Mat>& amounts,
                                 const std::function<Snapshot(const Box& field)>& picture) {
  std::vector<cv::Point> picked;
  for (cv::Mat amount : amounts) {
    for (const cv::Point taken : picked) amount.at<float>(taken) = 0;
    double most = 0;
    cv::Point place;
    cv::minMaxLoc(amount, nullptr, &most, nullptr, &place);
    if (most > 0) picked.push_back(place);
  }
  std::vector<Snapshot> fields(picked.size());
  tbb::parallel_for(size_t{0}, picked.size(), [&](size_t i) {
    fields[i] = picture(grid.BoxOf({picked[i], cv::Size(1, 1)}));
  });
  return fields;
}

Detection SummariseTissue(const RequestedRegion& asked, const AnalysedRegion& analysed,
                          const std::string& marker) {
  const TissueDetection& survey = asked.survey;
  const Slide& slide = survey.slide;
  const Mpp mpp = survey.mpp;
  const Raster& raster = survey.overview.raster;
  Detection detection{.frame = slide.Frame(mpp), .mpp = mpp};
  std::optional<Microns> nucleus_size;
  tbb::parallel_invoke(
      [&] {
        nucleus_size = MeasureNucleusSize(slide.Recoloured(analysed.as_dab), mpp, analysed.mask);
      },
      [&] { detection.pieces = asked.pieces.Split(analysed.mask.Outline()); },
      [&] {
        // A small region's overview is too coarse to look at.
        constexpr int kLongestSide = 1400;
        const bool small = std::max(raster.size.width, raster.size.height) < kLongestSide / 4;
        detection.overview = small ? Snapshot::Of(slide, raster.extent, kLongestSide)
                                   : Snapshot::Of(survey.overview.rgb, raster.extent, kLongestSide);
      });
  Json artefact_areas;
  double artefact_mm2 = 0;
  for (const Artefact artefact : kArtefacts) {
    Mask mask{raster, analysed.artefacts == static_cast<int>(artefact)};
    const double area = mpp.ToMm2(mask.Area());
    artefact_areas[Name(artefact)] = area;
    artefact_mm2 += area;
    if (area == 0) continue;
    mask.RemoveCornerContacts();
    detection.left_out.push_back({"Artefact: " + Name(artefact), mask.Outline()});
  }
  double unread_mm2 = 0;
  for (const Region& region : asked.skipped) {
    if (region.name == kNotAnalysed) unread_mm2 += mpp.ToMm2(Area(region.shape));
    if (!region.shape.empty()) detection.left_out.push_back(region);
  }
  const double tissue_mm2 = mpp.ToMm2(analysed.mask.Area());
  std::vector<std::string> warnings = Warnings(survey, analysed.stain, tissue_mm2, artefact_mm2);
  if (unread_mm2 > 0)
    warnings.push_back(
        Readable(unread_mm2, 2) +
        " mm2 of tissue away from the regions was not analysed, and is in no figure.");
  const bool is_ihc = analysed.stain == Stain::kIhc;
  Json held = Json::array();
  if (nucleus_size) {
    if (const auto reason =
            CheckNucleusSize(*nucleus_size, mpp, is_ihc && MarksImmuneCells(marker)))
      held.push_back(*reason);
  }
  detection.summary = DescribeSlide(survey);
  detection.summary.update(
      {{"held", held},
       {"stain", Name(analysed.stain)},
       {"chromogen", is_ihc ? Json(Name(analysed.chromogen)) : Json()},
       {"marker", nullptr},
       {"tissue_area_mm2", tissue_mm2},
       {"artefact_area_mm2", artefact_mm2},
       {"artefact_areas_mm2", artefact_areas},
       {"not_analysed_area_mm2", unread_mm2},
       {"nucleus_size_um", nucleus_size ? Json(std::round(10 * nucleus_size->value) / 10) : Json()},
       {"warnings", warnings},
       {"piece_count", asked.pieces.Count()}});
  return detection;
}

Json DescribeSlide(const TissueDetection& survey) {
  const Slide& slide = survey.slide;
  return {{"name", BaseName(slide.Path())},
          {"format", slide.Info().format},
          {"width_px", slide.Info().size.width},
          {"height_px", slide.Info().size.height},
          {"mpp", survey.mpp.value},
          {"white_point", survey.white_point.val}};
}

Detection SummariseCells(const RequestedRegion& asked, Detections detections,
                         const std::string& marker) {
  const TissueDetection& survey = asked.survey;
  const Slide& slide = survey.slide;
  const Detector* likelihood = detections.likelihood;
  const Census census{survey.mpp.ToMm2(detections.mask.Area()), CountByClass(detections.cells)};
  Detection detection;
  std::vector<Snapshot> fields;
  Staining staining;
  std::optional<StainedArea> stained;
  tbb::parallel_invoke(
      [&] { detection = SummariseTissue(asked, detections, marker); },
      [&] {
        if (detections.stain == Stain::kIhc && MarksImmuneCells(marker))
          stained = StainedArea::Of(detections.overview, detections.mask);
      },
      [&] {
        const Raster grid = FieldGrid(survey);
        std::vector<cv::Mat> counts;
        for (const CellClass type : kClasses)
          counts.push_back(
              CountsOn(grid, detections.cells, likelihood != nullptr ? CellClass::kImmune : type));
        fields = PickFields(grid, counts, [&](const Box& field) {
          return likelihood != nullptr ? likelihood->ShowLikelihood(
                                             slide.Recoloured(detections.as_dab), survey.mpp, field)
                                       : Snapshot::Of(slide, field, 1000);
        });
        // Its warnings rest on the cells that are not immune.
        if (likelihood == nullptr)
          staining = JudgeStaining(detections.overview, detections.cells, detections.stain,
                                   census.area_mm2);
      });
  detection.cells = std::move(detections.cells);
  detection.fields = std::move(fields);

  Json& summary = detection.summary;
  summary["counts"] = CountsOf(census, likelihood != nullptr);
  for (const CellClass type : kClasses)
    summary["density_per_mm2"][Name(type)] =
        summary["counts"][Name(type)].is_null() ? Json() : OrNull(census.Density(type));
  summary["optical_density"] = {{"haematoxylin", OrNull(staining.haematoxylin)},
                                {"dab", OrNull(staining.dab)}};
  std::ranges::copy(staining.warnings, std::back_inserter(summary["warnings"]));
  if (stained) {
    summary["stained_area_mm2"] = {{"plain", stained->plain_mm2},
                                   {"possible", stained->possible_mm2}};
    if (const std::optional<std::string> reason = CheckCountAgainstStain(census.counts, *stained))
      summary["held"].push_back(*reason);
  }
  summary["model"] = detections.model;
  summary["pieces"] = PieceFigures(detection, asked.pieces);
  return detection;
}

}  // namespace cdscore
