#include "cdscore/analysis/requested_region.h"

#include "cdscore/spatial/outline_checks.h"

namespace cdscore {

RequestedRegion::RequestedRegion(const SlideInput& input)
    : detected(TissueDetection::Of(input.slide, input.settings.GivenMpp())),
      pieces(detected.tissue, detected.mpp),
      wanted(detected.tissue.pixels.clone()) {
  const ScoreSettings& scoring = input.settings.scoring;
  const Raster& raster = detected.overview.raster;
  if (!input.outlines.path.empty())
    misplaced = CheckOutlinesOnTissue(input.outlines.outlines, detected.tissue,
                                      scoring.min_on_tissue, input.outlines.path);
  RequirePieces(scoring.excluded_pieces, pieces.Count());
  const auto skip = [&](const char* name, const cv::Mat& part) {
    Mask removed{raster, wanted & part};
    wanted &= ~part;
    removed.RemoveCornerContacts();
    skipped.push_back({name, removed.Outline()});
  };
  if (!scoring.excluded_pieces.empty())
    skip(kExcludedPiece, Mask::Of(pieces.Around(scoring.excluded_pieces), raster).pixels);
  if (input.settings.only_regions) {
    // The slack keeps the edge of what was read from passing for a cut edge.
    constexpr Microns kSlack{60};
    skip(kNotAnalysed,
         ~AreaNeededFor(input.outlines.outlines, scoring.margin, raster, detected.mpp, kSlack));
  }
}

}  // namespace cdscore
