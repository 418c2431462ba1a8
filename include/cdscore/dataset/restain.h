#pragma once

#include "cdscore/core/random.h"
#include "cdscore/dataset/sample.h"

namespace cdscore {

// Turns an H&E crop into a plausible T-cell IHC crop, as optical density. The haematoxylin stays,
// eosin fades to background, and a random share of the lymphocytes gets a rim of DAB. Those are
// immune afterwards, and no other label is.
cv::Mat RestainAsIhc(const cv::Mat& density, std::vector<Label>& labels, Random& random);

}  // namespace cdscore
