#include "cdscore/nodes/shape.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

namespace cdscore {
namespace {

// Each border pixel counts by how the border runs through its neighbours (Benkrid and Crookes).
double Perimeter(const cv::Mat& mask) {
  cv::Mat inner;
  cv::erode(mask, inner, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}), {-1, -1}, 1,
            cv::BORDER_CONSTANT, 0);
  cv::Mat_<uint8_t> codes;
  cv::filter2D((mask & ~inner) / 255, codes, CV_8U, cv::Matx33f(10, 2, 10, 2, 1, 2, 10, 2, 10),
               {-1, -1}, 0, cv::BORDER_CONSTANT);
  std::array<double, 50> lengths{};
  for (const int straight : {5, 7, 15, 17, 25, 27}) lengths.at(straight) = 1;
  lengths[21] = lengths[33] = std::numbers::sqrt2;
  lengths[13] = lengths[23] = (1 + std::numbers::sqrt2) / 2;
  double perimeter = 0;
  for (const uint8_t code : codes) perimeter += lengths.at(code);
  return perimeter;
}

// Around the middles of the pixels' edges.
Ring Hull(const cv::Mat& mask) {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Point> doubled;
  for (const std::vector<cv::Point>& contour : contours) {
    for (const cv::Point pixel : contour) {
      for (const cv::Point edge : {cv::Point(1, 0), {0, 1}, {2, 1}, {1, 2}})
        doubled.push_back(2 * pixel + edge);
    }
  }
  std::vector<cv::Point> corners;
  cv::convexHull(doubled, corners);
  Ring hull;
  for (const cv::Point corner : corners) hull.push_back({corner.x / 2.0, corner.y / 2.0});
  return hull;
}

// A pixel whose centre lies on the hull is in it.
double PixelsInHull(const Ring& hull, int rows) {
  constexpr double kHair = 1e-9;
  double count = 0;
  for (const std::vector<double>& row : Crossings({{hull}}, 0.5, 1, rows)) {
    if (!row.empty())
      count += std::floor(row.back() - 0.5 + kHair) - std::ceil(row.front() - 0.5 - kHair) + 1;
  }
  return count;
}

}  // namespace

ShapeMeasures ShapeMeasures::Of(const cv::Mat& mask) {
  const cv::Moments moments = cv::moments(mask, /*binaryImage=*/true);
  const double area = moments.m00;
  const double mean_variance = (moments.mu20 + moments.mu02) / area / 2;
  const double spread = std::hypot((moments.mu02 - moments.mu20) / 2, moments.mu11) / area;
  const Ring hull = Hull(mask);
  return {.area = area,
          .perimeter = Perimeter(mask),
          .centroid = {moments.m10 / area + 0.5, moments.m01 / area + 0.5},
          .orientation = std::atan2(2 * moments.mu11, moments.mu02 - moments.mu20) / 2,
          .major_axis = 4 * std::sqrt(mean_variance + spread),
          .minor_axis = 4 * std::sqrt(std::max(mean_variance - spread, 0.0)),
          .extent = area / cv::boundingRect(mask).area(),
          .solidity = area / PixelsInHull(hull, mask.rows),
          .hull = hull};
}

}  // namespace cdscore
