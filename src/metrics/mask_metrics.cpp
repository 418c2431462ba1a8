#include "cdscore/metrics/mask_metrics.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/polygons.h"
#include "cdscore/image/mask.h"
#include "cdscore/stain/pixel_labels.h"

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
  const LabelCounts sums = LabelCounts::Of(
      truth_.fields.empty()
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

std::pair<std::vector<double>, std::vector<double>> MarkedAndMeasuredPercents(
    const MaskOutcomes& outcomes) {
  std::vector<double> marked;
  std::vector<double> measured;
  for (const MaskOutcome* outcome : outcomes) {
    if (!outcome->marked_percent) continue;
    marked.push_back(*outcome->marked_percent);
    measured.push_back(outcome->Percent());
  }
  return {marked, measured};
}

NamedFigures MaskRates(const MaskOutcomes& outcomes) {
  BinaryTable marks;
  Overlap overlap;
  std::vector<double> counts;
  std::vector<double> percents;
  std::vector<double> areas;
  for (const MaskOutcome* outcome : outcomes) {
    marks += outcome->marks;
    overlap += outcome->overlap;
    if (!outcome->count) continue;
    counts.push_back(*outcome->count);
    percents.push_back(outcome->Percent());
    areas.push_back(outcome->pixels.positive * outcome->pixel_mm2);
  }
  NamedFigures figures = {{"marks.sensitivity", marks.Recall()},
                          {"marks.specificity", marks.Specificity()},
                          {"dice.object", overlap.ObjectDice()},
                          {"dice.pixel", overlap.PixelDice()},
                          {"counts.spearman", Spearman(counts, percents)},
                          {"counts.pearson", Pearson(counts, percents)},
                          {"counts.spearman_of_area_mm2", Spearman(counts, areas)}};
  const auto [marked, measured] = MarkedAndMeasuredPercents(outcomes);
  AddAgreement(figures, "percent.", CompareCounts(marked, measured));
  return figures;
}

}  // namespace cdscore
