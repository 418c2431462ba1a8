#include "cdscore/detect/peaks.h"

#include <algorithm>

#include "cdscore/detect/suppression.h"
#include "cdscore/slide/tiler.h"

namespace cdscore {
namespace {

// Anchors far weaker than the best of their cell add time and nothing else.
bool IsOutshone(const HeadMaps& maps, int row, int column) {
  constexpr float kLogitGap = 1.5F;
  const float bar = maps.At(row, column)[kPresence] + kLogitGap;
  return (row > 0 && maps.At(row - 1, column)[kPresence] > bar) ||
         (column > 0 && maps.At(row, column - 1)[kPresence] > bar) ||
         (row + 1 < maps.rows && maps.At(row + 1, column)[kPresence] > bar) ||
         (column + 1 < maps.columns && maps.At(row, column + 1)[kPresence] > bar);
}

// The weighted sums of a peak's anchors.
struct Votes {
  float weight = 0;
  Point centre;
  std::array<float, kHeadChannels> channels{};
};

Peak ToPeak(const Votes& votes, float presence) {
  const auto mean = [&](int channel) { return votes.channels[channel] / votes.weight; };
  const auto side = [&](int channel) {
    return static_cast<float>(kAnchorSide) * std::exp(std::clamp(mean(channel), -2.F, 2.F));
  };
  Peak peak{votes.centre * (1.0 / votes.weight), side(kLogSize), side(kLogSize + 1), presence};
  const float top = std::max({mean(kClassLogits), mean(kClassLogits + 1), mean(kClassLogits + 2)});
  float total = 0;
  for (int i = 0; i < kClassCount; ++i) {
    total += peak.class_shares[i] = std::exp(mean(kClassLogits + i) - top);
  }
  for (float& share : peak.class_shares) share /= total;
  return peak;
}

}  // namespace

Cell Peak::ToCell(double tumor_odds_factor) const {
  const auto [immune, tumor, other] = class_shares;
  const CellClass type = immune > tumor + other              ? CellClass::kImmune
                         : tumor * tumor_odds_factor > other ? CellClass::kTumor
                                                             : CellClass::kOther;
  return {centre, width, height, presence * std::max(immune, tumor + other), type};
}

std::vector<HeadMaps> RunNetwork(const Runtime& runtime, const cv::Mat& rgb) {
  const auto padded = [](int side) { return static_cast<int>(cv::alignSize(side, kTileStride)); };
  cv::Mat inverted(padded(rgb.rows), padded(rgb.cols), CV_8UC3);
  if (inverted.size() != rgb.size()) inverted = cv::Scalar::all(0);
  cv::bitwise_not(rgb, inverted(cv::Rect({}, rgb.size())));
  return runtime.Run({inverted.data, inverted.cols, inverted.rows});
}

std::vector<Peak> FindPeaks(const HeadMaps& maps, double radius) {
  const float lowest_logit = std::log(kLowestScore / (1 - kLowestScore));
  std::vector<const float*> anchors;
  std::vector<Point> centres;
  std::vector<float> presences;
  for (int row = 0; row < maps.rows; ++row) {
    for (int column = 0; column < maps.columns; ++column) {
      const float* anchor = maps.At(row, column);
      if (!(anchor[kPresence] >= lowest_logit) || IsOutshone(maps, row, column)) continue;
      const auto offset = [&](int axis) {
        return 0.5 + std::clamp(anchor[kOffset + axis], -2.F, 2.F);
      };
      anchors.push_back(anchor);
      centres.push_back(Point{column + offset(0), row + offset(1)} * kHeadStride);
      presences.push_back(1 / (1 + std::exp(-anchor[kPresence])));
    }
  }
  const std::vector<int> survivor = Suppress(centres, presences, radius);
  std::vector<Votes> votes(anchors.size());
  for (size_t i = 0; i < anchors.size(); ++i) {
    Votes& sum = votes[survivor[i]];
    const float weight = presences[i] * presences[i];
    sum.weight += weight;
    sum.centre = sum.centre + centres[i] * weight;
    for (int c = 0; c < kHeadChannels; ++c) sum.channels[c] += weight * anchors[i][c];
  }
  std::vector<Peak> peaks;
  for (int i = 0; i < std::ssize(anchors); ++i) {
    if (survivor[i] == i) peaks.push_back(ToPeak(votes[i], presences[i]));
  }
  return peaks;
}

cv::Mat Sigmoid(const cv::Mat& logits) {
  cv::Mat odds_against;
  cv::exp(-logits, odds_against);
  return 1 / (1 + odds_against);
}

}  // namespace cdscore
