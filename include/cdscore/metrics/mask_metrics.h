#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/metrics/binary.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/metrics/overlap.h"
#include "cdscore/stain/pixel_labels.h"

namespace cdscore {

// How a `stain` mask fared on one image.
struct MaskOutcome {
  std::string name;
  std::string group;
  LabelCounts pixels;
  double pixel_mm2 = 0;
  BinaryTable marks;
  int64_t marks_on_background = 0;  // or outside the tissue
  Figure marked_percent;            // pn
  std::optional<int> count;
  Overlap overlap;

  // pA. An image that is all glass or artefact has 0.
  double Percent() const { return Ratio(100 * pixels.positive, pixels.denominator).value_or(0); }
};

// What is known of one image, in its level-0 pixels. Each part may be empty.
struct MaskTruth {
  Cells marks;  // an immune one is positive
  cv::Mat mask;
  Shape fields;
};

// Compares a mask of PixelLabels with the truth, part by part.
class MaskMetrics {
 public:
  MaskMetrics(MaskTruth truth, double downsample, Mpp mpp);

  // Safe from any thread.
  void Add(cv::Rect pixels, const cv::Mat& labels);
  MaskOutcome Finish();

 private:
  MaskTruth truth_;
  double downsample_;
  cv::Mat positive_;  // kept only if the truth has a mask
  MaskOutcome outcome_;
  std::mutex mutex_;
};

using MaskOutcomes = std::vector<const MaskOutcome*>;

// The share of marked cells that are positive, and the positive area, of the images with marks.
std::pair<std::vector<double>, std::vector<double>> MarkedAndMeasuredPercents(
    const MaskOutcomes& outcomes);

NamedFigures MaskRates(const MaskOutcomes& outcomes);

}  // namespace cdscore
