#include "cdscore/detect/likelihood.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/detect/peaks.h"
#include "cdscore/nn/network.h"

#include <algorithm>

namespace cdscore {
namespace {

constexpr float kMinLikelihood = 0.3F;
constexpr float kBeta = 0.25F;
constexpr Microns kLargestRadius{4};
// The map is interpolated to this many pixels of the image.
constexpr int kFineStride = 2;
// The symmetry that scores 0.5.
constexpr float kHalfScore = 0.01F;

Cells PartsAbove(const cv::Mat_<float>& scores, float threshold) {
  cv::Mat_<int> parts;
  cv::Mat bounds;
  cv::Mat_<double> centres;
  Cells cells(cv::connectedComponentsWithStats(scores >= threshold, parts, bounds, centres));
  for (int i = 0; i < std::ssize(cells); ++i) {
    constexpr double kFirstCentre = (kPatchSide - kPatchStride + kFineStride) / 2.0;
    cells[i] = {.centre = Point{centres(i, 0), centres(i, 1)} * kFineStride +
                          Point{kFirstCentre, kFirstCentre},
                .score = 0,
                .type = CellClass::kImmune};
  }
  for (int y = 0; y < parts.rows; ++y) {
    for (int x = 0; x < parts.cols; ++x) {
      if (parts(y, x) > 0)
        cells[parts(y, x)].score = std::max(cells[parts(y, x)].score, scores(y, x));
    }
  }
  cells.erase(cells.begin());  // the background
  return cells;
}

}  // namespace

cv::Mat LikelihoodMap(const HeadMaps& logits) {
  return Sigmoid(cv::Mat(logits.rows, logits.columns, CV_32F, logits.values.get()));
}

cv::Mat LikelihoodByPixel(const cv::Mat& map, cv::Size image) {
  constexpr double kShift = (kPatchSide - 1) / 2.0;
  cv::Mat by_pixel;
  cv::warpAffine(map, by_pixel, cv::Matx23d(kPatchStride, 0, kShift, 0, kPatchStride, kShift),
                 image);
  return by_pixel;
}

cv::Mat RadialSymmetry(const cv::Mat& image, int largest_radius, float min_gradient) {
  struct Edge {
    cv::Point place;
    cv::Point2f uphill;
    float steepness;
  };
  cv::Mat_<float> across;
  cv::Mat_<float> down;
  cv::Sobel(image, across, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(image, down, CV_32F, 0, 1, 3, 1.0 / 8);
  std::vector<Edge> edges;
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const cv::Point2f gradient(across(y, x), down(y, x));
      const float steepness = std::sqrt(gradient.dot(gradient));
      if (steepness > min_gradient) edges.push_back({{x, y}, gradient / steepness, steepness});
    }
  }
  cv::Mat symmetry = cv::Mat::zeros(image.size(), CV_32F);
  for (int radius = 1; radius <= largest_radius && !edges.empty(); ++radius) {
    cv::Mat_<float> votes(image.size(), 0.F);
    cv::Mat_<float> strength(image.size(), 0.F);
    for (const Edge& edge : edges) {
      const cv::Point centre = edge.place + cv::Point(edge.uphill * radius);
      if (!cv::Rect({}, image.size()).contains(centre)) continue;
      votes(centre) += 1;
      strength(centre) += edge.steepness;
    }
    const double enough = radius == 1 ? 8 : 9.9;
    cv::sqrt(cv::min(votes / enough, 1), votes);  // a strictness of 0.5
    cv::GaussianBlur(strength.mul(votes, 1 / enough), strength, {}, 0.25 * radius);
    cv::scaleAdd(strength, 1.0 / largest_radius, symmetry, symmetry);
  }
  return symmetry;
}

Cells CellsOfMap(const cv::Mat& map, Mpp mpp, float threshold, float lowest_score) {
  constexpr double kFiner = 1.0 * kPatchStride / kFineStride;
  cv::Mat fine;
  cv::resize(map, fine, {}, kFiner, kFiner, cv::INTER_LINEAR);
  cv::threshold(fine, fine, kMinLikelihood, 0, cv::THRESH_TOZERO);
  // Of the steepest gradient that a map can have, not of this tile's, which would make seams.
  const cv::Mat symmetry =
      RadialSymmetry(fine, cvRound(mpp.ToPixels(kLargestRadius) / kFineStride), kBeta / 2);
  const cv::Mat scores = symmetry / (symmetry + kHalfScore);
  Cells cells = PartsAbove(scores, threshold);
  if (lowest_score < threshold) {
    std::ranges::copy_if(PartsAbove(scores, lowest_score), back_inserter(cells),
                         [&](const Cell& cell) { return cell.score < threshold; });
  }
  return cells;
}

}  // namespace cdscore
