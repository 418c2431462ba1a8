#include "cdscore/workflow/area_segmenter.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/image/morphology.h"
#include "cdscore/slide/fields.h"
#include "cdscore/stain/entropy.h"

#include <algorithm>

#include "cdscore/stain/brown.h"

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

Json ToJson(cv::Vec3f vector) { return {vector[0], vector[1], vector[2]}; }

}  // namespace

AreaSegmenter::AreaSegmenter(ModelSettings finder, AreaSettings area)
    : finder_(std::move(finder)), area_(std::move(area)) {
  const bool by_colour = area_.method == "entropy" || area_.method == "dab";
  if (finder_.models.size() > (by_colour ? 0 : 1))
    throw UsageError("only --method unet takes a --model, and only one");
  if (!by_colour && !finder_.models.empty()) area_.method = "unet";
  if (area_.method != "unet") served_.push_back(Stain::kIhc);
  std::vector<const LoadedModel*> loaded;
  if (!by_colour) {
    const ModelName name = finder_.models.empty() ? ModelName{"unet"} : finder_.models[0];
    loaded.push_back(&unet_.emplace(LoadModel(name, Task::kLymphocyteArea)));
    served_.push_back(unet_->model.stain);
  }
  identity_ = finder_.IdentityWith(loaded);
  identity_["method"] = RecordOf(area_);
}

StainChoice AreaSegmenter::ChooseStain(const TissueDetection& survey,
                                       const std::string& marker) const {
  return finder_.ChooseStain(survey, marker, served_, "method");
}

AreaSegmenter::Fitted AreaSegmenter::Fit(const TissueDetection& survey, const cv::Mat& wanted,
                                         const std::string& marker) const {
  const AnalysedRegion analysed =
      survey.WithoutArtefacts(wanted, ChooseStain(survey, marker), finder_.artefacts);
  const LoadedModel* unet = unet_ && unet_->model.stain == analysed.stain ? &*unet_ : nullptr;
  const Mpp mpp = unet != nullptr ? unet->model.mpp : std::max(area_.mpp, survey.mpp);
  const SlideView view(survey.slide.Recoloured(analysed.as_dab), mpp.value / survey.mpp.value,
                       kScaleTolerance);
  Fitted fitted{analysed, view, finder_.grid};
  fitted.mask.RemoveCornerContacts();
  const Mpp seen_at{survey.mpp.value * fitted.view.Downsample()};
  if (unet != nullptr) {
    fitted.grid = GridFor(unet->model, fitted.grid);
    fitted.label = UnetLabeller(
        unet->model, runtime_.Get([&] { return finder_.RuntimeOf(unet->model, identity_); }));
    fitted.description = {
        {"method", "unet"}, {"denominator", "tissue"}, {"model", Describe(*unet)}};
    fitted.description["model"]["precision"] = identity_.at("precision");
  } else if (area_.method == "entropy") {
    const EntropyRule rule(PixelsToFitOn(fitted.view, fitted));
    fitted.label = Cleaned(rule, area_, seen_at);
    const auto& [darkest, middle, lightest] = rule.Centroids();
    fitted.description = {{"method", "entropy"},
                          {"denominator", "brown and blue area"},
                          {"fit",
                           {{"centroids_rgb", {ToJson(darkest), ToJson(middle), ToJson(lightest)}},
                            {"component_lab", ToJson(rule.Component())},
                            {"threshold", rule.Threshold()}}}};
  } else {
    fitted.label = [threshold = static_cast<float>(area_.dab_threshold), meter = DabChannel(),
                    seen_at](const cv::Mat& rgb) {
      return cv::Mat(BesideBrown(meter.Above(rgb, threshold), rgb, seen_at) | kNegativePixel);
    };
    fitted.description = {{"method", "dab"}, {"denominator", "tissue"}};
  }
  return fitted;
}

void AreaSegmenter::Fitted::LabelSlide(const TissueDetection& survey,
                                       const std::string& progress_label,
                                       const LabelVisitor& visit) const {
  const auto inspect = [&](const SlideView& seen, const Tile& tile, const cv::Mat& window) {
    survey.RequirePixelsWhereTissueShows(seen, tile, window);
  };
  LabelTiles({survey.slide, survey.mpp, mask, inspect, progress_label}, view, grid, label, visit);
}

}  // namespace cdscore
