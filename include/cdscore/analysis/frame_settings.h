#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/slide_frame.h"
#include "cdscore/io/options.h"

namespace cdscore {

// For commands that read cells and have no slide to work on.
struct FrameSettings {
  std::optional<Mpp> mpp;
  std::optional<fs::path> slide;
  std::optional<int> scene;
  std::optional<std::string> image;

  void Declare(Options& options);

  // The frame, and its resolution. With neither setting they come from the summary beside the first
  // of `files` that is a result's cells, and failing that it is a wrong call.
  std::pair<SlideFrame, Mpp> Resolve(const std::vector<fs::path>& files, bool qupath_crop) const;
};

}  // namespace cdscore
