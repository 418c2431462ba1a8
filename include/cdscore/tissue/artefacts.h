#pragma once

#include <array>
#include <string>

#include "cdscore/core/stain.h"
#include "cdscore/image/mask.h"
#include "cdscore/slide/overview.h"

namespace cdscore {

enum class Artefact : uint8_t { kNone, kInk, kPigment, kFold, kBlur };
inline constexpr std::array kArtefacts = {Artefact::kInk, Artefact::kPigment, Artefact::kFold,
                                          Artefact::kBlur};
std::string Name(Artefact artefact);

// The Artefact at each pixel of the overview, as bytes: ink and pen, black pigment, and dark folds.
// Nothing brown is ever one, so a dense cluster of stained cells is safe.
cv::Mat FindArtefacts(const Overview& overview, const Mask& tissue, Stain stain);

}  // namespace cdscore
