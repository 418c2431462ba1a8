#include "cdscore/analysis/frame_settings.h"

#include "cdscore/result/found_files.h"

namespace cdscore {

void FrameSettings::Declare(Options& options) {
  options.Add("mpp", mpp, "The resolution of the coordinates, in um/px");
  options.Add("slide", slide,
              "The slide: gives the resolution, and the offsets that NDPA and QuPath need");
  DeclareScene(options, scene);
  options.Add("image", image,
              "Of a table with the cells of several images, the one to read [that of --slide]");
}

std::pair<SlideFrame, Mpp> FrameSettings::Resolve(const std::vector<fs::path>& files,
                                                  bool qupath_crop) const {
  SlideFrame frame;
  if (slide) {
    const Slide opened(*slide, scene);
    frame = opened.Frame(opened.Resolution(mpp));
  }
  for (const fs::path& file : files) {
    if (frame.mpp) break;
    if (const std::optional<SlideSummary> summary = SummaryBeside(file))
      frame = summary->slide.frame;
  }
  if (mpp) frame.mpp = mpp;
  if (image) frame.image = *image;
  if (!frame.mpp) throw UsageError("the resolution is not known; give --mpp or --slide");
  return {frame.WithQuPathCrop(qupath_crop), *frame.mpp};
}

}  // namespace cdscore
