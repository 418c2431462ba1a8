#pragma once

#include <opencv2/core.hpp>

#include "cdscore/core/random.h"

namespace cdscore {

// Counterstains run from sky blue to grey violet, and DAB from yellow brown to nearly black.
cv::Vec3f RandomHaematoxylin(Random& random);
cv::Vec3f RandomDab(Random& random);

// These change an image of optical density into what another lab would have made of the section.

// The strength and hue of haematoxylin and eosin.
void VaryHe(cv::Mat& density, Random& random);
// The same for counterstain and DAB. The DAB may also turn black or red, and gain a background.
void VaryIhc(cv::Mat& density, Random& random);

}  // namespace cdscore
