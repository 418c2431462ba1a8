#include "cdscore/workflow/survey.h"

#include "cdscore/io/log.h"
#include "cdscore/stain/stain_kind.h"

namespace cdscore {

Survey Survey::Of(const Slide& slide, std::optional<Mpp> given) {
  Survey survey{slide.Resolution(given)};
  LogDetail("reading the overview");
  survey.overview = Overview::Read(slide, survey.mpp);
  if (LooksFluorescent(survey.overview.rgb)) {
    throw Error(slide.Path(), "is a fluorescence scan, light on black; give a brightfield scan");
  }
  LogDetail("finding the tissue");
  survey.tissue = FindTissue(survey.overview);
  survey.stain =
      RecogniseStain(survey.overview.rgb, survey.tissue.mask.pixels, survey.tissue.glass);
  return survey;
}

}  // namespace cdscore
