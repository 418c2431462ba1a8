#include "cdscore/analysis/summarise.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>

#include "cdscore/core/format.h"
#include "cdscore/core/marker.h"
#include "cdscore/io/files.h"
#include "cdscore/tissue/nucleus_size.h"

namespace cdscore {
namespace {

std::vector<std::string> Warnings(const TissueDetection& detected, Stain stain, double tissue_mm2,
                                  double artefact_mm2) {
  std::vector<std::string> warnings;
  if (tissue_mm2 == 0)
    warnings.emplace_back("No tissue was found to analyse, so there are no densities.");
  if (artefact_mm2 > 0.1 * (tissue_mm2 + artefact_mm2)) {
    warnings.push_back(FormatNumber(100 * artefact_mm2 / (tissue_mm2 + artefact_mm2), 0) +
                       "% of the tissue is left out as artefact; see the overview.");
  }
  if (detected.look.stain && detected.look.stain != stain) {
    warnings.push_back(
        Format("The slide looks like {}, and was scored as {} because the options said so.",
               Title(*detected.look.stain), Title(stain)));
  } else if (detected.look.pink && stain == Stain::kIhc) {
    warnings.emplace_back(
        "The slide is pink all over, and was scored as IHC with a red chromogen. If it is H&E with "
        "much blood, give --stain he.");
  }
  if (const std::optional<Mpp> stated = detected.slide.PlausibleMpp();
      stated && std::abs(stated->value / detected.mpp.value - 1) > 0.05) {
    warnings.push_back(Format("The slide states {} um/px, and was scored at the given {}.",
                              FormatNumber(stated->value, 4), FormatNumber(detected.mpp.value, 4)));
  }
  if (detected.mpp > Mpp{0.7})
    warnings.emplace_back(
        "The scan is coarser than 0.7 um/px; small and crowded cells will be missed.");
  return warnings;
}

Snapshot OverviewPicture(const TissueDetection& detected) {
  constexpr int kLongestSide = 1400;
  const Raster& raster = detected.overview.raster;
  // A small region's overview is too coarse to look at.
  if (std::max(raster.size.width, raster.size.height) < kLongestSide / 4)
    return Snapshot::Of(detected.slide, raster.extent, kLongestSide);
  return Snapshot::Of(detected.overview.rgb, raster.extent, kLongestSide);
}

void AddLeftOut(const RequestedRegion& requested, const AnalysedRegion& analysed,
                SlideResult& result) {
  const Mpp mpp = result.tissue.mpp;
  TissueFigures& figures = result.summary.tissue;
  for (const Artefact artefact : kArtefacts) {
    Mask mask{analysed.mask.raster, analysed.artefacts == static_cast<int>(artefact)};
    const double area = mpp.ToMm2(mask.Area());
    figures.artefact_areas_mm2[artefact] = area;
    if (area == 0) continue;
    mask.RemoveCornerContacts();
    result.tissue.left_out.push_back({"Artefact: " + Name(artefact), mask.Outline()});
  }
  for (const Region& region : requested.skipped) {
    if (region.name == kNotAnalysed) figures.not_analysed_mm2 += mpp.ToMm2(Area(region.shape));
    if (!region.shape.empty()) result.tissue.left_out.push_back(region);
  }
}

}  // namespace

Raster FieldGrid(const TissueDetection& detected) {
  return Raster::Over(detected.overview.raster.extent, detected.mpp.ToPixels({140}));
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

SlideFacts FactsOf(const TissueDetection& detected) {
  const Slide& slide = detected.slide;
  return {.name = BaseName(slide.Path()),
          .format = slide.Info().format,
          .size = slide.Info().size,
          .mpp = detected.mpp,
          .frame = slide.Frame(detected.mpp),
          .plane = slide.Info().plane,
          .white_point = detected.white_point};
}

SlideResult SummariseTissue(const RequestedRegion& requested, const AnalysedRegion& analysed,
                            bool immune_marker) {
  const TissueDetection& detected = requested.detected;
  const Mpp mpp = detected.mpp;
  SlideResult result;
  result.summary.slide = FactsOf(detected);
  result.summary.stain = analysed.stain;
  result.tissue = {mpp, detected.overview.raster.extent, requested.pieces.Count()};
  std::optional<Microns> nucleus_size;
  tbb::parallel_invoke(
      [&] {
        nucleus_size =
            MeasureNucleusSize(detected.slide.Recoloured(analysed.as_dab), mpp, analysed.mask);
      },
      [&] { result.tissue.pieces = requested.pieces.Split(analysed.mask.Outline()); },
      [&] { result.overview = OverviewPicture(detected); });
  AddLeftOut(requested, analysed, result);

  SlideSummary& summary = result.summary;
  TissueFigures& tissue = summary.tissue;
  tissue.area_mm2 = mpp.ToMm2(analysed.mask.Area());
  tissue.piece_count = requested.pieces.Count();
  summary.warnings = Warnings(detected, analysed.stain, tissue.area_mm2, tissue.ArtefactMm2());
  if (tissue.not_analysed_mm2 > 0) {
    summary.warnings.push_back(
        Format("{} mm2 of tissue away from the regions was not analysed, and is in no figure.",
               Readable(tissue.not_analysed_mm2, 2)));
  }
  const bool is_ihc = analysed.stain == Stain::kIhc;
  if (is_ihc) summary.chromogen = analysed.chromogen;
  if (nucleus_size) {
    tissue.nucleus_size_um = std::round(10 * nucleus_size->value) / 10;
    if (const auto reason = CheckNucleusSize(*nucleus_size, mpp, is_ihc && immune_marker))
      summary.held.push_back(*reason);
  }
  return result;
}

}  // namespace cdscore
