#pragma once

#include "cdscore/slide/tiler.h"
#include "cdscore/tissue/artefacts.h"

namespace cdscore {

// The tissue that a method looks at.
struct Searched {
  Stain stain = Stain::kIhc;
  Mask mask;          // what was asked for, less artefacts
  cv::Mat artefacts;  // the Artefact at each of its pixels
};

// What a slide's overview shows, before any cell is looked for.
struct Survey {
  Mpp mpp;
  Overview overview;
  Tissue tissue;
  std::optional<Stain> stain;  // as it looks; nothing if there is too little to tell

  // Throws for a fluorescence scan, or without a plausible resolution.
  static Survey Of(const Slide& slide, std::optional<Mpp> given);
  // The same from an overview that has been read.
  static Survey Of(const Slide& slide, Mpp slide_mpp, Overview picture);

  // `wanted` is on the overview's raster.
  Searched WithoutArtefacts(const cv::Mat& wanted, Stain scored_as, bool finds_artefacts) const;

  // A tile that a file leaves out decodes as white. Where the overview shows tissue that is damage,
  // and it would pass for tissue without cells.
  void RequirePixelsWhereTissueShows(const Slide& slide, const SlideView& view, const Tile& tile,
                                     const cv::Mat& window) const;
};

}  // namespace cdscore
