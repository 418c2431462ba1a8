#pragma once

#include <array>

#include "cdscore/core/random.h"
#include "cdscore/core/stain.h"
#include "cdscore/dataset/sample.h"

namespace cdscore {

struct Augmentation {
  int side = 128;
  Stain stain = Stain::kIhc;  // of the crops
  bool restain = false;       // the source is H&E, and is to look like IHC
  bool normalised = false;    // the network will only ever see this stain, so its colours are a cue
  bool brown_nuclei = false;  // some crops get a nuclear marker
};

// A random square of `source`: turned, mirrored and scaled, in another lab's stain and another
// scanner's optics.
Sample RandomCrop(const Sample& source, const Augmentation& augmentation, Random& random);

// Two such crops of one place, at different scales and from different labs.
std::array<Sample, 2> RandomTwins(const Sample& source, const Augmentation& augmentation,
                                  Random& random);

// RandomCrop() for a source with a mask of epithelium and its judged pixels. Some crops are grey,
// and of any brightness.
Sample RandomTissueCrop(const Sample& source, const Augmentation& augmentation, Random& random);

}  // namespace cdscore
