#include "cdscore/workflow/survey.h"

#include "cdscore/io/log.h"
#include "cdscore/tissue/glass.h"

namespace cdscore {

Survey Survey::Of(const Slide& slide, std::optional<Mpp> given) {
  const Mpp slide_mpp = slide.Resolution(given);
  LogDetail("reading the overview");
  return Of(slide, slide_mpp, Overview::Read(slide, slide_mpp));
}

Survey Survey::Of(const Slide& slide, Mpp slide_mpp, Overview picture) {
  if (LooksFluorescent(picture.rgb))
    throw Error(slide.Path(), "is a fluorescence scan, light on black; give a brightfield scan");
  LogDetail("finding the glass");
  const cv::Vec3b glass = FindGlass(slide, picture);
  Survey survey{slide_mpp, glass,
                slide.Recoloured([glass](const cv::Mat& rgb) { Balance(rgb, glass); }),
                std::move(picture)};
  survey.slide.Recolour(survey.overview.rgb);
  LogDetail("finding the tissue");
  survey.tissue = FindTissue(survey.overview);
  survey.look = RecogniseStain(survey.overview.rgb, survey.tissue.pixels, kStandardGlass);
  // Red ink or pen is no second chromogen, and brown or black ink no first.
  if (survey.look.stain == Stain::kIhc && survey.look.chromogens.AreTwo() && !survey.look.pink) {
    const cv::Mat clean = FindArtefacts(survey.overview, survey.tissue, Stain::kIhc) == 0;
    survey.look.chromogens =
        RecogniseStain(survey.overview.rgb, survey.tissue.pixels & clean, kStandardGlass)
            .chromogens;
  }
  return survey;
}

Searched Survey::WithoutArtefacts(const cv::Mat& wanted, StainChoice scored_as,
                                  bool finds_artefacts) const {
  LogDetail("finding artefacts");
  Searched searched{scored_as};
  searched.overview = overview;
  if (scored_as.stain == Stain::kIhc)
    searched.as_dab = MarkerAsDab(scored_as.chromogens, scored_as.chromogen, kStandardGlass);
  if (searched.as_dab) {
    searched.overview.rgb = overview.rgb.clone();
    searched.as_dab(searched.overview.rgb);
  }
  searched.artefacts = finds_artefacts
                           ? FindArtefacts(searched.overview, tissue, scored_as.stain) & wanted
                           : cv::Mat::zeros(wanted.size(), CV_8U);
  searched.mask = {overview.raster, wanted & (searched.artefacts == 0)};
  return searched;
}

void Survey::RequirePixelsWhereTissueShows(const SlideView& view, const Tile& tile,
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
