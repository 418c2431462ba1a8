#include "cdscore/workflow/frame_settings.h"

#include "cdscore/spatial/detection.h"

namespace cdscore {

void FrameSettings::Declare(Options& options) {
  options.Add("mpp", mpp, "The resolution of the coordinates, in um/px");
  options.Add("slide", slide,
              "The slide: gives the resolution, and the offsets that NDPA and QuPath need");
}

std::pair<SlideFrame, Mpp> FrameSettings::Resolve(const std::vector<fs::path>& files,
                                                  bool qupath_crop) const {
  SlideFrame frame;
  const auto result = std::ranges::find_if(files, [](const fs::path& file) {
    return file.filename() == kCellsFile && fs::exists(file.parent_path() / kSummaryFile);
  });
  if (slide) {
    const Slide opened(*slide);
    frame = opened.Frame(opened.Resolution(mpp));
  } else if (result != files.end()) {
    frame = Detection::LoadSummary(result->parent_path()).frame;
  }
  if (mpp) frame.mpp = mpp;
  if (!frame.mpp) throw UsageError("the resolution is not known; give --mpp or --slide");
  return {frame.WithQuPathCrop(qupath_crop), *frame.mpp};
}

}  // namespace cdscore
