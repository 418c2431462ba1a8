#pragma once

#include <opencv2/core.hpp>

namespace cdscore {

// These change an image whose glass is 243 grey into another lab's.

inline const cv::Vec3f kAec{0.17F, 0.75F, 0.64F};
inline const cv::Vec3f kFastRed{0.10F, 0.88F, 0.46F};
inline const cv::Vec3f kBlackDab{0.80F, 0.93F, 1.02F};

cv::Mat OnGlassOf(const cv::Mat& rgb, cv::Vec3b glass);
// Replaces the DAB by a chromogen of that optical density.
cv::Mat WithChromogen(const cv::Mat& rgb, cv::Vec3f chromogen);
cv::Mat WithBorder(const cv::Mat& rgb, int width, const cv::Scalar& colour);

}  // namespace cdscore
