#pragma once

#include <optional>

#include "cdscore/slide/overview.h"
#include "cdscore/slide/tiler.h"
#include "cdscore/stain/stain_kind.h"

namespace cdscore {

// What a slide is scored as.
struct StainChoice {
  Stain stain = Stain::kIhc;
  Chromogen chromogen = Chromogen::kDab;  // the marker's, on IHC
  Chromogens chromogens;                  // all that the slide is taken to have
};

// The tissue that a method looks at.
struct AnalysedRegion : StainChoice {
  Mask mask;           // what was asked for, less artefacts
  cv::Mat artefacts;   // the Artefact at each of its pixels
  Recolouring as_dab;  // what makes the marker look like DAB; empty if it does
  Overview overview;   // recoloured by that
};

// What a slide's overview shows, before any cell is looked for.
struct TissueDetection {
  Mpp mpp;
  cv::Vec3b white_point;  // the colour of its glass
  // Both are balanced by that.
  Slide slide;
  Overview overview;
  Mask tissue;  // artefacts included
  StainLook look;

  // Throws for a fluorescence scan, or without a plausible resolution.
  static TissueDetection Of(const Slide& slide, std::optional<Mpp> given);
  // The same from an overview that has been read.
  static TissueDetection Of(const Slide& slide, Mpp slide_mpp, Overview picture);

  // `wanted` is on the overview's raster.
  AnalysedRegion WithoutArtefacts(const cv::Mat& wanted, StainChoice scored_as,
                                  bool finds_artefacts) const;

  // A tile that a file leaves out decodes as white, and a scanner may fill one with any colour.
  // Where the overview shows tissue that is damage, and it would pass for tissue without cells.
  void RequirePixelsWhereTissueShows(const SlideView& view, const Tile& tile,
                                     const cv::Mat& window) const;
};

}  // namespace cdscore
