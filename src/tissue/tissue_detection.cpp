#include "cdscore/tissue/tissue_detection.h"

#include "cdscore/image/morphology.h"
#include "cdscore/io/log.h"
#include "cdscore/slide/white_balance.h"
#include "cdscore/tissue/artefacts.h"
#include "cdscore/tissue/glass.h"
#include "cdscore/tissue/tissue_mask.h"

namespace cdscore {

namespace {

bool IsFlat(const cv::Mat& rgb) {
  const auto& first = rgb.at<cv::Vec3b>(0, 0);
  if (first != rgb.at<cv::Vec3b>(rgb.rows - 1, rgb.cols - 1) ||
      first != rgb.at<cv::Vec3b>(rgb.rows / 2, rgb.cols / 2))
    return false;
  return cv::norm(rgb, cv::Mat(rgb.size(), CV_8UC3, first), cv::NORM_INF) <= 1;
}

// An encoder loses tiles at the edge of a scan, or on glass. One with tissue all around held tissue
// too.
void RequireNoTileLostInTissue(const Slide& slide, const Mask& tissue) {
  if (slide.Info().empty_tiles.empty()) return;
  const cv::Rect all({}, tissue.raster.size);
  cv::Mat lost = cv::Mat::zeros(all.size(), CV_8U);
  for (const cv::Rect tile : slide.Info().empty_tiles)
    lost(tissue.raster.PixelsIn(ToBox(tile))) = 255;
  DropParts(lost, [&](int area, cv::Rect bounds) {
    constexpr int kRim = 4;
    const cv::Rect around = bounds + cv::Size(2 * kRim, 2 * kRim) - cv::Point(kRim, kRim);
    if ((around & all) != around) return false;
    const Point place = tissue.raster.BoxOf(bounds).Centre();
    if (2 * cv::countNonZero(tissue.pixels(around) & ~lost(around)) > around.area() - area)
      throw DamagedAt(slide.Path(), {place.x, place.y},
                      "there is tissue all around, but the image data is missing");
    return false;
  });
}

}  // namespace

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
  RequireNoTileLostInTissue(slide, detection.tissue);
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
  constexpr int kProbe = 64;
  for (int y = tile.core.y; y + kProbe <= tile.core.br().y; y += kProbe / 2) {
    for (int x = tile.core.x; x + kProbe <= tile.core.br().x; x += kProbe / 2) {
      const cv::Rect probe(x, y, kProbe, kProbe);
      if (!IsFlat(window(probe - tile.window.tl())) || (probe & view.Bounds()) != probe) continue;
      const Box middle = ToBox(probe, view.Downsample()).Grown(-view.Downsample() * kProbe / 4);
      const cv::Rect seen = overview.raster.PixelsIn(middle);
      if (seen.empty() || cv::mean(overview.rgb(seen))[1] >= 215) continue;
      // The window may have been recoloured since, and the overview has not.
      const cv::Mat flat =
          SlideView(slide, view.Downsample(), 1.001).Read({x + kProbe / 2, y + kProbe / 2, 1, 1});
      cv::Mat difference;
      cv::absdiff(overview.rgb(seen), cv::mean(flat), difference);
      if (cv::norm(cv::mean(difference), cv::NORM_INF) > 12)
        throw DamagedAt(slide.Path(), {middle.Centre().x, middle.Centre().y},
                        "the overview shows tissue, but the image data is missing");
    }
  }
}

}  // namespace cdscore
