#pragma once

#include <vector>

#include "cdscore/core/random.h"
#include "cdscore/dataset/sample.h"

namespace cdscore {

// Turns an H&E crop into a plausible IHC crop, as optical density. The haematoxylin stays, eosin
// fades to background, and some cells get DAB: mostly lymphocytes, on the membrane or the nucleus,
// or else large cells, on the membrane or the cytoplasm. Only their labels allow a stained state.
cv::Mat RestainAsIhc(const cv::Mat& density, std::vector<Label>& labels, Random& random);

// In an IHC crop, DAB replaces the haematoxylin of some unstained nuclei that are not epithelial,
// as with FoxP3. They are immune afterwards.
void PaintBrownNuclei(cv::Mat& density, std::vector<Label>& labels, Random& random);

// Restains at about 1 um/px, for a crop with a mask of epithelium. It may paint a lymphoid
// aggregate, and then corrects the mask.
cv::Mat RestainTissueAsIhc(const cv::Mat& density, Sample& crop, Random& random);

}  // namespace cdscore
