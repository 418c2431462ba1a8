#include "cdscore/metrics/overlap.h"

#include <map>
#include <opencv2/imgproc.hpp>

namespace cdscore {

Overlap Overlap::Of(const cv::Mat& truth_mask, const cv::Mat& found_mask) {
  std::array<cv::Mat_<int>, 2> objects;
  std::array<std::vector<double>, 2> areas;
  areas[0].resize(cv::connectedComponents(truth_mask, objects[0], 4));
  areas[1].resize(cv::connectedComponents(found_mask, objects[1], 4));
  std::map<std::array<int, 2>, double> shared_by;
  for (int y = 0; y < truth_mask.rows; ++y) {
    for (int x = 0; x < truth_mask.cols; ++x) {
      const std::array pair = {objects[0](y, x), objects[1](y, x)};
      ++areas[0][pair[0]];
      ++areas[1][pair[1]];
      if (pair[0] > 0 && pair[1] > 0) ++shared_by[pair];
    }
  }
  const auto side = [&](int which) {
    std::vector<std::pair<double, double>> shared_and_dice(areas[which].size());
    for (const auto& [pair, shared] : shared_by) {
      auto& best = shared_and_dice[pair[which]];
      best = std::max(best, {shared, 2 * shared / (areas[0][pair[0]] + areas[1][pair[1]])});
    }
    Side sums;
    for (size_t object = 1; object < areas[which].size(); ++object) {
      sums.area += areas[which][object];
      sums.weighted_dice += areas[which][object] * shared_and_dice[object].second;
    }
    return sums;
  };
  Overlap overlap{side(0), side(1)};
  for (const auto& [pair, shared] : shared_by) overlap.shared += shared;
  return overlap;
}

Figure Overlap::PixelDice() const { return Ratio(2 * shared, truth.area + found.area); }

Figure Overlap::ObjectDice() const {
  if (truth.area + found.area == 0) return std::nullopt;
  return (Ratio(truth.weighted_dice, truth.area).value_or(0) +
          Ratio(found.weighted_dice, found.area).value_or(0)) /
         2;
}

Overlap& Overlap::operator+=(const Overlap& other) {
  truth = {truth.area + other.truth.area, truth.weighted_dice + other.truth.weighted_dice};
  found = {found.area + other.found.area, found.weighted_dice + other.found.weighted_dice};
  shared += other.shared;
  return *this;
}

}  // namespace cdscore
