#include "cdscore/workflow/mask_metrics.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/stain/pixel_labels.h"
#include "cdscore/workflow/cell_files.h"

#include <algorithm>

namespace cdscore {
namespace {

double RowOf(const Cell& cell) { return cell.centre.y; }

}  // namespace

MaskMetrics::MaskMetrics(MaskTruth truth, double downsample, Mpp mpp)
    : truth_(std::move(truth)),
      downsample_(downsample),
      outcome_{.pixel_mm2 = mpp.ToMm2(downsample * downsample)} {
  KeepWithin(truth_.fields, truth_.marks);
  std::erase_if(truth_.marks, [](const Cell& mark) { return !IsClassified(mark.type); });
  std::ranges::sort(truth_.marks, {}, RowOf);
  if (!truth_.mask.empty())
    positive_ = cv::Mat::zeros(
        PixelsUnder(ToBox(cv::Rect({}, truth_.mask.size())), downsample).size(), CV_8U);
}

void MaskMetrics::Add(cv::Rect pixels, const cv::Mat& labels) {
  const Box box = ToBox(pixels, downsample_);
  const AreaSums sums =
      AreaSums::Of(truth_.fields.empty()
                       ? labels
                       : labels & Mask::Of(truth_.fields, Raster::Over(box, downsample_)).pixels);
  const std::scoped_lock lock(mutex_);
  outcome_.pixels += sums;
  for (auto mark = std::ranges::lower_bound(truth_.marks, box.min.y - 1, {}, RowOf);
       mark != truth_.marks.end() && mark->centre.y <= box.max.y + 1; ++mark) {
    const cv::Point pixel = PixelsUnder({mark->centre, mark->centre}, downsample_).tl();
    const uint8_t label =
        pixels.contains(pixel) ? labels.at<uint8_t>(pixel - pixels.tl()) : kNotAnalysedPixel;
    if (label >= kNegativePixel)
      outcome_.marks.Count(mark->type == CellClass::kImmune, label == kPositivePixel);
  }
  if (const cv::Rect kept = pixels & cv::Rect({}, positive_.size()); !kept.empty())
    cv::compare(labels(kept - pixels.tl()), kPositivePixel, positive_(kept), cv::CMP_EQ);
}

MaskOutcome MaskMetrics::Finish() {
  const BinaryTable& judged = outcome_.marks;
  outcome_.marks_on_background =
      std::ssize(truth_.marks) - judged.tp - judged.fp - judged.tn - judged.fn;
  outcome_.marked_percent =
      Ratio(100.0 * static_cast<double>(CountByClass(truth_.marks)[Index(CellClass::kImmune)]),
            static_cast<double>(truth_.marks.size()));
  if (truth_.mask.empty()) return outcome_;
  const cv::Rect all({}, truth_.mask.size());
  cv::Mat found;
  cv::resize(positive_, found, {}, downsample_, downsample_, cv::INTER_LINEAR);
  const cv::Mat judged_area = truth_.fields.empty()
                                  ? cv::Mat(all.size(), CV_8U, cv::Scalar(255))
                                  : Mask::Of(truth_.fields, Raster::Over(ToBox(all), 1)).pixels;
  outcome_.overlap = Overlap::Of(truth_.mask & judged_area, (found(all) > 127) & judged_area);
  return outcome_;
}

}  // namespace cdscore
