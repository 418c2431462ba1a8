#include "cdscore/train/map_targets.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/image/mask.h"
#include "cdscore/nn/network.h"

namespace cdscore {
namespace {

// A grid of places, and what is known at each.
class Canvas {
 public:
  Canvas(const Sample& sample, cv::Size size, double first, double stride)
      : first_{first, first},
        stride_(stride),
        targets_{cv::Mat::zeros(size, CV_32F), cv::Mat::zeros(size, CV_32F)} {
    if (!sample.complete[Index(CellClass::kImmune)]) return;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x)
        targets_.weight.at<float>(y, x) = sample.IsAnnotatedAt(PlaceOf(x, y)) ? 1 : 0;
    }
  }

  void Paint(Point centre, double radius, float wanted, float weight) {
    const cv::Rect near =
        PixelsUnder(Box::Around(centre - first_, 0, 0).Grown(radius + stride_), stride_) &
        cv::Rect({}, targets_.wanted.size());
    for (int y = near.y; y < near.br().y; ++y) {
      for (int x = near.x; x < near.br().x; ++x) {
        if (SquaredDistance(PlaceOf(x, y), centre) > radius * radius) continue;
        targets_.wanted.at<float>(y, x) = wanted;
        targets_.weight.at<float>(y, x) = weight;
      }
    }
  }

  // Radii are in pixels.
  MapTargets Paint(const std::vector<Label>& labels, double core, double rim, float emphasis) {
    const auto may_be_immune = [](const Label& label) {
      return label.allowed[Index(CellClass::kImmune)];
    };
    for (const Label& label : labels) {
      if (may_be_immune(label)) Paint(label.centre, rim, 0, 0);
    }
    for (const Label& label : labels) {
      if (label.certain && !may_be_immune(label)) Paint(label.centre, core, 0, emphasis);
    }
    for (const Label& label : labels) {
      if (label.certain && label.IsOnly(CellClass::kImmune)) Paint(label.centre, core, 1, emphasis);
    }
    return targets_;
  }

  const MapTargets& Targets() const { return targets_; }

 private:
  Point PlaceOf(int x, int y) const { return first_ + Point{1.0 * x, 1.0 * y} * stride_; }

  Point first_;
  double stride_;
  MapTargets targets_;
};

}  // namespace

MapTargets PatchTargets(const Sample& sample) {
  const auto patches = [](int side) { return (side - kPatchSide) / kPatchStride + 1; };
  Canvas canvas(sample, {patches(sample.rgb.cols), patches(sample.rgb.rows)}, kPatchSide / 2.0,
                kPatchStride);
  return canvas.Paint(sample.labels, /*core=*/8, /*rim=*/13, /*emphasis=*/4);  // 1.8 and 3 um
}

MapTargets MaskTargets(const Sample& sample, bool parts_objects) {
  Canvas canvas(sample, sample.rgb.size() / kUnetStride, kUnetStride / 2.0, kUnetStride);
  if (sample.mask.empty())
    return canvas.Paint(sample.labels, /*core=*/4.5, /*rim=*/9, /*emphasis=*/1);
  MapTargets targets = canvas.Targets();
  cv::Mat shrunk;
  cv::resize(sample.mask, shrunk, targets.wanted.size(), 0, 0, cv::INTER_AREA);
  shrunk.convertTo(targets.wanted, CV_32F, 1.0 / 255);
  if (!parts_objects) return targets;
  // The gaps between neighbours are few pixels, and without them two objects become one.
  cv::Mat gaps;
  cv::morphologyEx(sample.mask, gaps, cv::MORPH_BLACKHAT,
                   cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
  cv::resize(gaps, gaps, targets.wanted.size(), 0, 0, cv::INTER_AREA);
  gaps.convertTo(gaps, CV_32F, 12.0 / 255, 1);
  targets.weight = targets.weight.mul(gaps);
  return targets;
}

}  // namespace cdscore
