#include "cdscore/analysis/area_segmenter.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "cdscore/image/morphology.h"
#include "cdscore/slide/fields.h"
#include "cdscore/stain/brown.h"
#include "cdscore/stain/entropy.h"
#include "cdscore/stain/pixel_labels.h"

namespace cdscore {
namespace {

std::vector<cv::Vec3b> PixelsToFitOn(const SlideView& view, const AnalysedRegion& analysed) {
  constexpr double kMaxPixels = 50'000;
  const std::vector<SampledField> fields =
      ReadFieldsOver(view, analysed.mask, /*count=*/100, /*side=*/64);
  std::vector<cv::Vec3b> sample;
  for (const auto& [area, rgb] : fields) {
    const int stride =
        cvCeil(std::sqrt(area.area() * static_cast<double>(fields.size()) / kMaxPixels));
    const auto [columns, rows] = analysed.mask.raster.IndicesOf(area, view.Downsample());
    for (int y = 0; y < area.height; y += stride) {
      for (int x = 0; x < area.width; x += stride) {
        if (analysed.artefacts.at<uint8_t>(rows[y], columns[x]) == 0)
          sample.push_back(rgb.at<cv::Vec3b>(y, x));
      }
    }
  }
  if (sample.empty()) sample.push_back(cv::Vec3b::all(255));
  return sample;
}

Labeller Cleaned(const EntropyRule& rule, const AreaSettings& settings, Mpp mpp) {
  return [=](const cv::Mat& rgb) {
    cv::Mat labels = rule.Label(rgb);
    cv::Mat brown = BesideBrown(labels == kPositivePixel, rgb, mpp);
    labels = cv::min(labels, kNegativePixel);
    FillSmallHoles(brown, mpp.FromMm2(settings.largest_hole_um2 * 1e-6));
    brown = Opened(brown, mpp.ToPixels(settings.opening) / 2);
    DropSmallParts(brown, mpp.FromMm2(settings.smallest_part_um2 * 1e-6));
    return cv::Mat(labels | brown);
  };
}

}  // namespace

AreaSegmenter::AreaSegmenter(std::string method, ModelSettings models, const AreaSettings& area)
    : method_(std::move(method)), models_(std::move(models)), area_(area) {
  const bool by_colour = method_ == "entropy" || method_ == "dab";
  if (models_.models.size() > (by_colour ? 0 : 1))
    throw UsageError("only --method unet takes a --model, and only one");
  if (!by_colour && !models_.models.empty()) method_ = "unet";
  if (method_ != "unet") served_.push_back(Stain::kIhc);
  std::vector<const LoadedModel*> loaded;
  if (!by_colour) {
    const ModelName name = models_.models.empty() ? ModelName{"unet"} : models_.models[0];
    const LoadedModel& unet = unet_.emplace(LoadModel(name, ResultKind::kArea));
    loaded.push_back(&unet);
    served_.push_back(unet.model.stain);
  }
  identity_ = models_.IdentityOf(ResultKind::kArea, method_, loaded, RecordOf(area_));
}

StainChoice AreaSegmenter::ChooseStain(const TissueDetection& detected,
                                       const std::string& marker) const {
  return models_.ChooseStain(detected, marker, served_, "method");
}

AreaSegmenter::Fitted AreaSegmenter::Fit(const TissueDetection& detected, const cv::Mat& wanted,
                                         const std::string& marker) const {
  const AnalysedRegion analysed =
      detected.WithoutArtefacts(wanted, ChooseStain(detected, marker), models_.artefacts);
  const LoadedModel* unet = unet_ && unet_->model.stain == analysed.stain ? &*unet_ : nullptr;
  const Mpp mpp = unet != nullptr ? unet->model.mpp : std::max(area_.mpp, detected.mpp);
  const SlideView view(detected.slide.Recoloured(analysed.as_dab), mpp.value / detected.mpp.value,
                       kScaleTolerance);
  Fitted fitted{analysed, view, models_.grid};
  fitted.mask.RemoveCornerContacts();
  const Mpp seen_at{detected.mpp.value * fitted.view.Downsample()};
  if (unet != nullptr) {
    fitted.grid = GridFor(unet->model, fitted.grid);
    fitted.label = UnetLabeller(
        unet->model, runtime_.Get([&] { return models_.RuntimeOf(unet->model, identity_); }));
    fitted.method = {.method = "unet", .denominator = "tissue"};
    fitted.model.emplace(ModelRecord::Of(*unet)).precision = identity_.Precision();
  } else if (method_ == "entropy") {
    const EntropyRule rule(PixelsToFitOn(fitted.view, fitted));
    fitted.label = Cleaned(rule, area_, seen_at);
    fitted.method = {.method = "entropy",
                     .denominator = "brown and blue area",
                     .fit = EntropyFit{rule.Centroids(), rule.Component(), rule.Threshold()}};
  } else {
    fitted.label = [threshold = area_.dab_threshold, dab = DabChannel(), seen_at](
                       const cv::Mat& rgb) { return DabLabels(rgb, dab, threshold, seen_at); };
    fitted.method = {
        .method = "dab", .denominator = "tissue", .dab_threshold = area_.dab_threshold};
  }
  return fitted;
}

void AreaSegmenter::Fitted::LabelSlide(const TissueDetection& detected,
                                       const std::string& progress_label,
                                       const LabelVisitor& visit) const {
  const auto inspect = [&](const SlideView& seen, const Tile& tile, const cv::Mat& window) {
    detected.RequirePixelsWhereTissueShows(seen, tile, window);
  };
  LabelTiles({detected.slide, detected.mpp, mask, inspect, progress_label}, view, grid, label,
             visit);
}

}  // namespace cdscore
