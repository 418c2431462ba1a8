#include "cdscore/dataset/stained_nuclei.h"

#include "cdscore/stain/optical_density.h"

namespace cdscore {

void LabelStainedNuclei(Sample& sample) {
  constexpr int kReach = 3;  // 1.5 um
  constexpr float kSurelyStained = 0.6F;
  constexpr float kSurelyUnstained = 0.2F;
  for (Label& label : sample.labels) {
    const cv::Point centre(cvFloor(label.centre.x), cvFloor(label.centre.y));
    const cv::Rect nucleus =
        cv::Rect(centre.x - kReach, centre.y - kReach, 2 * kReach + 1, 2 * kReach + 1) &
        cv::Rect({}, sample.rgb.size());
    if (nucleus.empty()) continue;
    const cv::Vec3f density =
        cv::Vec3d(cv::mean(ToOpticalDensity(sample.rgb(nucleus), sample.glass)).val);
    const float dab = DabIn(density);
    const bool epithelial = label.allowed[Index(CellClass::kTumor)];
    const bool other = label.allowed[Index(CellClass::kOther)] || !epithelial;
    const bool stained = dab > kSurelyUnstained;
    const bool unstained = dab < kSurelyStained;
    label.allowed = {stained && other, unstained && epithelial, unstained && other};
    label.allowed[kStainedEpithelial] = stained && epithelial;
  }
}

}  // namespace cdscore
