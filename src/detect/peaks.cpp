#include "cdscore/detect/peaks.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cdscore/detect/suppression.h"
#include "cdscore/slide/tiler.h"

namespace cdscore {
namespace {

// Anchors far weaker than the best of their cell add time and nothing else.
bool IsFarBelowLocalMaximum(const HeadMaps& maps, int row, int column) {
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
  std::array<float, kMaxHeadChannels> channels{};
};

float Probability(float logit) { return 1 / (1 + std::exp(-logit)); }

Peak ToPeak(const Votes& votes, const Architecture& architecture, float presence) {
  const auto mean = [&](int channel) { return votes.channels[channel] / votes.weight; };
  const auto side = [&](int channel) {
    return static_cast<float>(kAnchorSide) * std::exp(std::clamp(mean(channel), -2.F, 2.F));
  };
  Peak peak{votes.centre * (1.0 / votes.weight), side(kLogSize), side(kLogSize + 1), presence};
  if (architecture.head == CellHead::kStainAndLineage) {
    peak.positive = Probability(mean(kStained));
    peak.epithelial = Probability(mean(kEpithelial));
    if (peak.epithelial > 0.5F) peak.otherwise = CellClass::kTumor;
    return peak;
  }
  const ClassSet& classes = architecture.classes;
  PerClass<float> logits{};
  for (int channel = kClassLogits; const CellClass type : classes.Classes())
    logits[Index(type)] = mean(channel++);
  peak.scored = classes.Scored();
  peak.otherwise = peak.scored;
  float odds_against = 1;
  for (const CellClass type : classes.Classes()) {
    if (type == peak.scored) continue;
    odds_against += std::exp(logits[Index(type)] - logits[Index(peak.scored)]);
    if (peak.otherwise == peak.scored || logits[Index(type)] >= logits[Index(peak.otherwise)])
      peak.otherwise = type;
  }
  peak.positive = 1 / odds_against;
  peak.epithelial =
      Probability(logits[Index(CellClass::kTumor)] - logits[Index(CellClass::kOther)]);
  return peak;
}

}  // namespace

void Peak::WeighTissue(float logit) {
  // On the validation split of BRCA-M2C, twice this gains next to nothing more.
  constexpr float kWeight = 0.5F;
  constexpr float kMostEvidence = 3;
  const float odds = std::exp(kWeight * std::clamp(logit, -kMostEvidence, kMostEvidence));
  epithelial = epithelial * odds / (epithelial * odds + 1 - epithelial);
  otherwise = epithelial > 0.5F ? CellClass::kTumor : CellClass::kOther;
}

Cell Peak::ToCell(bool immune_marker) const {
  const float chance = immune_marker || scored != CellClass::kImmune ? positive : 0;
  const CellClass type = chance > 0.5F ? scored : otherwise;
  return {centre, width, height, presence * std::max(chance, 1 - chance), type};
}

std::vector<HeadMaps> RunNetwork(const Runtime& runtime, const cv::Mat& rgb) {
  const auto padded = [](int side) { return static_cast<int>(cv::alignSize(side, kTileStride)); };
  cv::Mat inverted(padded(rgb.rows), padded(rgb.cols), CV_8UC3);
  if (inverted.size() != rgb.size()) inverted = cv::Scalar::all(0);
  cv::bitwise_not(rgb, inverted(cv::Rect({}, rgb.size())));
  return runtime.Run({inverted.data, inverted.cols, inverted.rows});
}

std::vector<Peak> FindPeaks(const HeadMaps& maps, const Architecture& architecture, double radius) {
  const float lowest_logit = std::log(kLowestScore / (1 - kLowestScore));
  std::vector<const float*> anchors;
  std::vector<Point> centres;
  std::vector<float> presences;
  for (int row = 0; row < maps.rows; ++row) {
    for (int column = 0; column < maps.columns; ++column) {
      const float* anchor = maps.At(row, column);
      if (!(anchor[kPresence] >= lowest_logit) || IsFarBelowLocalMaximum(maps, row, column))
        continue;
      const auto offset = [&](int axis) {
        return 0.5 + std::clamp(anchor[kOffset + axis], -2.F, 2.F);
      };
      anchors.push_back(anchor);
      centres.push_back(Point{column + offset(0), row + offset(1)} * kHeadStride);
      presences.push_back(Probability(anchor[kPresence]));
    }
  }
  const std::vector<int> survivor = Suppress(centres, presences, radius);
  std::vector<Votes> votes(anchors.size());
  for (size_t i = 0; i < anchors.size(); ++i) {
    Votes& sum = votes[survivor[i]];
    const float weight = presences[i] * presences[i];
    sum.weight += weight;
    sum.centre = sum.centre + centres[i] * weight;
    for (int c = 0; c < maps.channels; ++c) sum.channels[c] += weight * anchors[i][c];
  }
  std::vector<Peak> peaks;
  for (int i = 0; i < std::ssize(anchors); ++i) {
    if (survivor[i] == i) peaks.push_back(ToPeak(votes[i], architecture, presences[i]));
  }
  return peaks;
}

cv::Mat Sigmoid(const cv::Mat& logits) {
  cv::Mat odds_against;
  cv::exp(-logits, odds_against);
  return 1 / (1 + odds_against);
}

}  // namespace cdscore
