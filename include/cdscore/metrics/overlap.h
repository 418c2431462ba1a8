#pragma once

#include <opencv2/core.hpp>

#include "cdscore/metrics/tally.h"

namespace cdscore {

// How two masks overlap. Those of several images add up.
struct Overlap {
  // One mask's area, and the sum over its objects of area times Dice with the other mask's object
  // that overlaps it most.
  struct Side {
    double area = 0;
    double weighted_dice = 0;
  };

  Side truth;
  Side found;
  double shared = 0;

  // Objects are parts whose pixels share edges.
  static Overlap Of(const cv::Mat& truth_mask, const cv::Mat& found_mask);

  Figure PixelDice() const;
  // The mean of both sides, as in the GlaS challenge.
  Figure ObjectDice() const;
  Overlap& operator+=(const Overlap& other);
};

}  // namespace cdscore
