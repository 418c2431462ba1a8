#include "cdscore/image/morphology.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace cdscore {

cv::Mat DistanceTo(const cv::Mat& mask) {
  if (!cv::hasNonZero(mask)) return {mask.size(), CV_32F, cv::Scalar(FLT_MAX)};
  cv::Mat distance;
  cv::distanceTransform(~mask, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return distance;
}

cv::Mat Dilated(const cv::Mat& mask, double radius) {
  // Beyond this, a distance transform is quicker than a kernel.
  constexpr double kLargestKernelRadius = 12;
  if (radius > kLargestKernelRadius) return DistanceTo(mask) <= radius;
  const int reach = cvFloor(radius);
  cv::Mat_<uint8_t> disc(2 * reach + 1, 2 * reach + 1);
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x)
      disc(y + reach, x + reach) = std::hypot(x, y) <= radius ? 1 : 0;
  }
  cv::Mat dilated;
  cv::dilate(mask, dilated, disc);
  return dilated;
}

cv::Mat Eroded(const cv::Mat& mask, double radius) { return ~Dilated(~mask, radius); }

cv::Mat Opened(const cv::Mat& mask, double radius) { return Dilated(Eroded(mask, radius), radius); }

cv::Mat Closed(const cv::Mat& mask, double radius) {
  const int pad = cvCeil(radius);
  cv::Mat padded;
  cv::copyMakeBorder(mask, padded, pad, pad, pad, pad, cv::BORDER_REPLICATE);
  return Eroded(Dilated(padded, radius), radius)(cv::Rect({pad, pad}, mask.size())).clone();
}

// By flood fill, because an image of labels would take four times the mask's memory.
void DropParts(cv::Mat& mask, const std::function<bool(int area, cv::Rect bounds)>& drop) {
  constexpr uint8_t kKept = 1;
  std::vector<cv::Point> pending;
  std::vector<std::pair<cv::Point, int>> runs;
  const auto fill_from = [&](cv::Point seed) {
    int area = 0;
    cv::Rect bounds;
    runs.clear();
    for (pending = {seed}; !pending.empty();) {
      const cv::Point at = pending.back();
      pending.pop_back();
      uint8_t* row = mask.ptr(at.y);
      if (row[at.x] != 255) continue;
      int left = at.x;
      while (left > 0 && row[left - 1] == 255) --left;
      int right = left;
      for (; right < mask.cols && row[right] == 255; ++right) row[right] = kKept;
      runs.emplace_back(cv::Point(left, at.y), right - left);
      area += right - left;
      bounds |= cv::Rect(left, at.y, right - left, 1);
      for (const int y : {at.y - 1, at.y + 1}) {
        const uint8_t* next = y >= 0 && y < mask.rows ? mask.ptr(y) : nullptr;
        for (int x = left; next != nullptr && x < right; ++x) {
          if (next[x] == 255 && (x == left || next[x - 1] != 255)) pending.emplace_back(x, y);
        }
      }
    }
    if (!drop(area, bounds)) return;
    for (const auto& [start, length] : runs) std::fill_n(mask.ptr(start.y, start.x), length, 0);
  };
  for (int y = 0; y < mask.rows; ++y) {
    uint8_t* row = mask.ptr(y);
    for (void* at = row;
         (at = std::memchr(at, 255, row + mask.cols - static_cast<uint8_t*>(at))) != nullptr;) {
      fill_from({static_cast<int>(static_cast<uint8_t*>(at) - row), y});
    }
  }
  cv::compare(mask, 0, mask, cv::CMP_NE);
}

void DropSmallParts(cv::Mat& mask, double min_area) {
  DropParts(mask, [&](int area, cv::Rect /*bounds*/) { return area < min_area; });
}

void FillSmallHoles(cv::Mat& mask, double largest_area) {
  if (!cv::hasNonZero(mask)) return;
  cv::bitwise_not(mask, mask);
  DropSmallParts(mask, largest_area);
  cv::bitwise_not(mask, mask);
}

}  // namespace cdscore
