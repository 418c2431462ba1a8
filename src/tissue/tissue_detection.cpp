#include "cdscore/tissue/tissue_detection.h"

#include "cdscore/io/log.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/tissue/artefacts.h"
#include "cdscore/tissue/glass.h"
#include "cdscore/tissue/tissue_mask.h"

namespace cdscore {

TissueDetection TissueDetection::Of(const Slide& slide, std::optional<Mpp> given) {
  const Mpp slide_mpp = slide.Resolution(given);
  LogDetail("reading the overview");
  return Of(slide, slide_mpp, Overview::Read(slide, slide_mpp));
}

TissueDetection TissueDetection::Of(const Slide& slide, Mpp slide_mpp, Overview picture) {
  if (LooksFluorescent(picture.rgb))
    throw Error(slide.Path(), "is a fluorescence scan, light on black; give a brightfield scan");
  LogDetail("finding the glass");
  const cv::Vec3b glass = FindGlass(slide, picture);
  TissueDetection detection{slide_mpp, glass,
                            slide.Recoloured([glass](const cv::Mat& rgb) { Balance(rgb, glass); }),
                            std::move(picture)};
  detection.slide.Recolour(detection.overview.rgb);
  LogDetail("finding the tissue");
  detection.tissue = FindTissue(detection.overview);
  detection.look = RecogniseStain(detection.overview.rgb, detection.tissue.pixels, kStandardGlass);
  // Red ink or pen is no second chromogen, and brown or black ink no first.
  if (detection.look.stain == Stain::kIhc && detection.look.chromogens.AreTwo() &&
      !detection.look.pink) {
    const cv::Mat clean = FindArtefacts(detection.overview, detection.tissue, Stain::kIhc) == 0;
    detection.look.chromogens =
        RecogniseStain(detection.overview.rgb, detection.tissue.pixels & clean, kStandardGlass)
            .chromogens;
  }
  return detection;
}

AnalysedRegion TissueDetection::WithoutArtefacts(const cv::Mat& wanted, StainChoice scored_as,
                                                 bool finds_artefacts) const {
  LogDetail("finding artefacts");
  AnalysedRegion analysed{scored_as};
  analysed.overview = overview;
  if (scored_as.stain == Stain::kIhc)
    analysed.as_dab = MarkerAsDab(scored_as.chromogens, scored_as.chromogen, kStandardGlass);
  if (analysed.as_dab) {
    analysed.overview.rgb = overview.rgb.clone();
    analysed.as_dab(analysed.overview.rgb);
  }
  analysed.artefacts = finds_artefacts
                           ? FindArtefacts(analysed.overview, tissue, scored_as.stain) & wanted
                           : cv::Mat::zeros(wanted.size(), CV_8U);
  analysed.mask = {overview.raster, wanted & (analysed.artefacts == 0)};
  return analysed;
}

void TissueDetection::RequirePixelsWhereTissueShows(const SlideView& view, const Tile& tile,
                                                    const cv::Mat& window) const {
  const cv::Vec3b blank = view.Blank();
  constexpr int kProbe = 64;
  for (int y = tile.core.y; y + kProbe <= tile.core.br().y; y += kProbe / 2) {
    for (int x = tile.core.x; x + kProbe <= tile.core.br().x; x += kProbe / 2) {
      const cv::Rect probe(x, y, kProbe, kProbe);
      const cv::Mat pixels = window(probe - tile.window.tl());
      if (pixels.at<cv::Vec3b>(0, 0) != blank || (probe & view.Bounds()) != probe ||
          cv::norm(pixels, cv::Mat(pixels.size(), CV_8UC3, blank), cv::NORM_INF) > 0)
        continue;
      const Point centre = ToBox(probe).Centre() * view.Downsample();
      if (overview.rgb.at<cv::Vec3b>(overview.raster.PixelAt(centre))[1] < 215) {
        throw DamagedAt(slide.Path(), {centre.x, centre.y},
                        "the overview shows tissue, but the image data is missing");
      }
    }
  }
}

}  // namespace cdscore
