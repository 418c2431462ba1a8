#pragma once

#include <optional>
#include <string>

#include "cdscore/core/geometry.h"
#include "cdscore/core/units.h"

namespace cdscore {

// What it takes to convert other tools' coordinates to a slide's level-0 pixels.
struct SlideFrame {
  std::optional<Mpp> mpp;
  // QuPath crops a slide to its scanned bounds, and counts from their corner.
  Point qupath_origin;

  // NDPA files count nanometres from the centre of the glass.
  struct Glass {
    Point centre;
    Point pixels_per_nm;
  };
  std::optional<Glass> glass;
  // Picks the slide's rows from a table of several images. May be empty.
  std::string image;

  // For reading marks that QuPath made with its cropping on, or off.
  SlideFrame WithQuPathCrop(bool cropped) const {
    return {mpp, cropped ? qupath_origin : Point(), glass, image};
  }
};

}  // namespace cdscore
