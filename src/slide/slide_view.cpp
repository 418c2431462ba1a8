#include "cdscore/slide/slide_view.h"

#include <tbb/parallel_for.h>

#include <cstring>
#include <opencv2/imgproc.hpp>

#include "cdscore/core/interrupt.h"

namespace cdscore {
namespace {

// From this scale on nuclei are not resolved, so a level that blurs does no harm.
constexpr double kOverviewDownsample = 6;

int CeilTo(int value, int step) { return cvCeil(1.0 * value / step) * step; }

// Calls visit(part) for the parts into which a grid of `side` cuts `area`.
template <typename Visit>
void ForEachPart(cv::Rect area, cv::Size side, Visit visit) {
  for (int y = CeilTo(area.y + 1, side.height) - side.height; y < area.br().y; y += side.height) {
    for (int x = CeilTo(area.x + 1, side.width) - side.width; x < area.br().x; x += side.width) {
      visit(cv::Rect({x, y}, side) & area);
    }
  }
}

}  // namespace

SlideView::SlideView(const Slide& slide, double downsample, double tolerance) : slide_(slide) {
  const std::vector<Level>& levels = slide.Pixels().Levels();
  for (int i = 1; i < std::ssize(levels); ++i) {
    const bool sharp_enough = levels[i].sharp || downsample > kOverviewDownsample;
    if (sharp_enough && levels[i].downsample <= downsample * tolerance) level_ = i;
  }
  const double ratio = downsample / levels[level_].downsample;
  averaged_ = std::max(1, cvRound(ratio));
  if (ratio > averaged_ * tolerance || averaged_ > ratio * tolerance) {
    averaged_ = std::max(1, cvFloor(ratio));
    resampled_ = ratio / averaged_;
  }
  downsample_ = levels[level_].downsample * averaged_ * resampled_;
}

cv::Rect SlideView::Bounds() const {
  const cv::Rect bounds = slide_.Info().bounds;
  const cv::Point first(cvCeil(bounds.x / downsample_), cvCeil(bounds.y / downsample_));
  return {first.x, first.y, std::max(cvFloor(bounds.br().x / downsample_) - first.x, 1),
          std::max(cvFloor(bounds.br().y / downsample_) - first.y, 1)};
}

cv::Size SlideView::Block() const {
  const cv::Size block = slide_.Pixels().Levels()[level_].block / averaged_;
  return resampled_ != 1 || block.empty() ? cv::Size(1, 1) : block;
}

cv::Vec3b SlideView::Blank() const {
  const cv::Mat white(1, 1, CV_8UC3, kWhite);
  slide_.Recolour(white);
  return white.at<cv::Vec3b>(0, 0);
}

void SlideView::ReadLevel(cv::Rect area, cv::Mat rgb) const {
  const cv::Rect inside = area & cv::Rect({}, slide_.Pixels().Levels()[level_].size);
  if (inside != area) rgb = kWhite;
  if (!inside.empty()) slide_.Pixels().Read(level_, inside, rgb(inside - area.tl()));
}

void SlideView::ReadAveraged(cv::Rect area, const cv::Mat& rgb) const {
  if (averaged_ == 1) {
    ReadLevel(area, rgb);
    slide_.Recolour(rgb);
    return;
  }
  // In parts, so that a slide with no coarse level needs no more memory than another.
  const int side = std::max(2048 / averaged_, 1);
  ForEachPart(area, {side, side}, [&](cv::Rect part) {
    ThrowIfInterrupted();
    const cv::Mat fine(part.size() * averaged_, CV_8UC3);
    ReadLevel({part.tl() * averaged_, fine.size()}, fine);
    cv::resize(fine, rgb(part - area.tl()), part.size(), 0, 0, cv::INTER_AREA);
  });
  slide_.Recolour(rgb);
}

cv::Rect SlideView::AveragedAreaFor(cv::Rect area) const {
  if (resampled_ == 1) return area;
  constexpr int kKernelReach = 3;
  return {cv::Point(cvFloor(area.x * resampled_) - kKernelReach,
                    cvFloor(area.y * resampled_) - kKernelReach),
          cv::Point(cvCeil(area.br().x * resampled_) + kKernelReach,
                    cvCeil(area.br().y * resampled_) + kKernelReach)};
}

cv::Mat SlideView::Resample(const cv::Mat& averaged, cv::Rect area) const {
  if (resampled_ == 1) return averaged;
  const cv::Point corner = AveragedAreaFor(area).tl();
  const cv::Matx23d to_source(resampled_, 0, (area.x + 0.5) * resampled_ - 0.5 - corner.x,  //
                              0, resampled_, (area.y + 0.5) * resampled_ - 0.5 - corner.y);
  cv::Mat rgb;
  // Bilinear blurs, and the detector then calls fewer cells tumor.
  cv::warpAffine(averaged, rgb, to_source, area.size(), cv::INTER_CUBIC | cv::WARP_INVERSE_MAP);
  return rgb;
}

cv::Mat SlideView::Read(cv::Rect area) const {
  const cv::Rect source = AveragedAreaFor(area);
  const cv::Mat averaged(source.size(), CV_8UC3);
  ReadAveraged(source, averaged);
  return Resample(averaged, area);
}

cv::Mat SlideView::ReadInParallel(cv::Rect area) const {
  std::vector<cv::Rect> parts;
  ForEachPart(area, {CeilTo(2048, Block().width), CeilTo(256, Block().height)},
              [&](cv::Rect part) { parts.push_back(part); });
  cv::Mat rgb(area.size(), CV_8UC3);
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
    ThrowIfInterrupted();
    Read(parts[i]).copyTo(rgb(parts[i] - area.tl()));
  });
  return rgb;
}

SlideView::BandReader::BandReader(const SlideView& view, cv::Rect band)
    : view_(view), band_(view.AveragedAreaFor(band)), held_(band_.x, band_.y, 0, band_.height) {}

cv::Mat SlideView::BandReader::Read(cv::Rect area) {
  const cv::Rect wanted = view_.AveragedAreaFor(area);
  if (wanted.br().x > held_.br().x) {
    const int block = view_.slide_.Pixels().Levels()[view_.level_].block.width;
    const int right = CeilTo(wanted.br().x * view_.averaged_, block) / view_.averaged_;
    const cv::Rect next(wanted.x, band_.y, std::min(right, band_.br().x) - wanted.x, band_.height);
    const int kept = std::max(held_.br().x - next.x, 0);
    const cv::Mat previous = buffer_;
    if (buffer_.cols < next.width) buffer_ = cv::Mat(next.size(), CV_8UC3);
    for (int y = 0; kept > 0 && y < next.height; ++y) {
      std::memmove(buffer_.ptr(y), previous.ptr(y, next.x - held_.x), size_t{3} * kept);
    }
    view_.ReadAveraged({next.x + kept, next.y, next.width - kept, next.height},
                       buffer_.colRange(kept, next.width));
    held_ = next;
  }
  return view_.Resample(buffer_(wanted - held_.tl()), area);
}

}  // namespace cdscore
