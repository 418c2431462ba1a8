#pragma once

#include "cdscore/tissue/artefacts.h"

namespace cdscore {

// What a slide's overview shows, before any cell is looked for.
struct Survey {
  Mpp mpp;
  Overview overview;
  Tissue tissue;
  std::optional<Stain> stain;  // as it looks; nothing if there is too little to tell

  // Throws for a fluorescence scan, or without a plausible resolution.
  static Survey Of(const Slide& slide, std::optional<Mpp> given);
};

}  // namespace cdscore
