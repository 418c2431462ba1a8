#pragma once

#include "cdscore/slide/slide.h"

namespace cdscore {

// A slide at one scale. Pixel (x, y) of the view starts at (x, y) * Downsample() on level 0, and
// has the same value whichever area it is read in.
class SlideView {
 public:
  // Takes a stored level, or whole blocks of its pixels averaged, when that comes within the factor
  // `tolerance` of `downsample`. Otherwise it resamples to exactly `downsample`.
  SlideView(const Slide& slide, double downsample, double tolerance);

  double Downsample() const { return downsample_; }
  // The view's pixels that lie wholly in the scanned part of the slide; at least one.
  cv::Rect Bounds() const;
  // Reads that start on a multiple of this waste no decoding.
  cv::Size Block() const;

  // The colour of what was not scanned: white, unless the slide is recoloured.
  cv::Vec3b Blank() const;

  // RGB; Blank() beyond the slide. Safe from any thread.
  cv::Mat Read(cv::Rect area) const;
  // The same on all threads, for a large area.
  cv::Mat ReadInParallel(cv::Rect area) const;

  // Reads areas from left to right within a band of rows, decoding each block once.
  class BandReader {
   public:
    BandReader(const SlideView& view, cv::Rect band);
    // The pixels stay valid until the next call.
    cv::Mat Read(cv::Rect area);

   private:
    const SlideView& view_;
    cv::Rect band_;  // this and held_ are in averaged pixels
    cv::Rect held_;
    cv::Mat buffer_;
  };

 private:
  // A view is made in steps: a level, then blocks of its pixels averaged, then a resampling.
  void ReadLevel(cv::Rect area, cv::Mat rgb) const;
  void ReadAveraged(cv::Rect area, const cv::Mat& rgb) const;
  cv::Rect AveragedAreaFor(cv::Rect area) const;
  cv::Mat Resample(const cv::Mat& averaged, cv::Rect area) const;

  Slide slide_;
  int level_ = 0;
  int averaged_ = 1;
  double resampled_ = 1;
  double downsample_ = 1;
};

}  // namespace cdscore
