#include "cdscore/workflow/survey.h"

#include "cdscore/io/log.h"
#include "cdscore/stain/stain_kind.h"
#include "cdscore/tissue/artefacts.h"

namespace cdscore {

Survey Survey::Of(const Slide& slide, std::optional<Mpp> given) {
  const Mpp slide_mpp = slide.Resolution(given);
  LogDetail("reading the overview");
  return Of(slide, slide_mpp, Overview::Read(slide, slide_mpp));
}

Survey Survey::Of(const Slide& slide, Mpp slide_mpp, Overview picture) {
  Survey survey{slide_mpp, std::move(picture)};
  if (LooksFluorescent(survey.overview.rgb)) {
    throw Error(slide.Path(), "is a fluorescence scan, light on black; give a brightfield scan");
  }
  LogDetail("finding the tissue");
  survey.tissue = FindTissue(survey.overview);
  survey.stain =
      RecogniseStain(survey.overview.rgb, survey.tissue.mask.pixels, survey.tissue.glass);
  return survey;
}

Searched Survey::WithoutArtefacts(const cv::Mat& wanted, Stain scored_as,
                                  bool finds_artefacts) const {
  LogDetail("finding artefacts");
  const cv::Mat artefacts = finds_artefacts ? FindArtefacts(overview, tissue, scored_as) & wanted
                                            : cv::Mat::zeros(wanted.size(), CV_8U);
  return {scored_as, {overview.raster, wanted & (artefacts == 0)}, artefacts};
}

void Survey::RequirePixelsWhereTissueShows(const Slide& slide, const SlideView& view,
                                           const Tile& tile, const cv::Mat& window) const {
  constexpr int kProbe = 64;
  for (int y = tile.core.y; y + kProbe <= tile.core.br().y; y += kProbe / 2) {
    for (int x = tile.core.x; x + kProbe <= tile.core.br().x; x += kProbe / 2) {
      const cv::Rect probe(x, y, kProbe, kProbe);
      const cv::Mat pixels = window(probe - tile.window.tl());
      if (pixels.at<cv::Vec3b>(0, 0) != cv::Vec3b::all(255) || (probe & view.Bounds()) != probe ||
          cv::mean(pixels)[1] < 255)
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
