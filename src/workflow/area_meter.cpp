#include "cdscore/workflow/area_meter.h"

#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "cdscore/slide/morphology.h"
#include "cdscore/stain/entropy.h"

namespace cdscore {
namespace {

// All of a small image, or fields spread evenly over the tissue.
std::vector<cv::Rect> SampleFields(const SlideView& view, const Mask& tissue) {
  constexpr int kFields = 100;
  constexpr int kSide = 64;
  if (cv::Rect2d(view.Bounds()).area() <= kFields * kSide * kSide) return {view.Bounds()};
  std::vector<cv::Rect> fields;
  const int spacing = cv::countNonZero(tissue.pixels) / kFields + 1;
  for (int y = 0, seen = spacing / 2; y < tissue.pixels.rows; ++y) {
    for (int x = 0; x < tissue.pixels.cols; ++x) {
      if (tissue.pixels.at<uint8_t>(y, x) == 0 || ++seen % spacing != 0) continue;
      const Point centre = tissue.raster.BoxOf({x, y, 1, 1}).Centre() * (1 / view.Downsample());
      fields.push_back(PixelsUnder(Box::Around(centre, kSide, kSide)) & view.Bounds());
    }
  }
  std::erase_if(fields, [](cv::Rect field) { return field.empty(); });
  return fields;
}

std::vector<cv::Vec3b> SamplePixels(const SlideView& view, const Searched& searched) {
  constexpr double kMostPixels = 50'000;
  const std::vector<cv::Rect> fields = SampleFields(view, searched.mask);
  std::vector<cv::Mat_<cv::Vec3b>> pixels(fields.size());
  tbb::parallel_for(size_t{0}, fields.size(), [&](size_t i) { pixels[i] = view.Read(fields[i]); });
  std::vector<cv::Vec3b> sample;
  for (size_t i = 0; i < fields.size(); ++i) {
    const int stride =
        cvCeil(std::sqrt(fields[i].area() * static_cast<double>(fields.size()) / kMostPixels));
    const auto [columns, rows] = searched.mask.raster.IndicesOf(fields[i], view.Downsample());
    for (int y = 0; y < fields[i].height; y += stride) {
      for (int x = 0; x < fields[i].width; x += stride) {
        if (searched.artefacts.at<uint8_t>(rows[y], columns[x]) == 0)
          sample.push_back(pixels[i](y, x));
      }
    }
  }
  if (sample.empty()) sample.push_back(cv::Vec3b::all(255));
  return sample;
}

// Black ink and pigment score high on the DAB channel too. The darkest DAB is as black, but has a
// brown edge.
cv::Mat BesidePlainBrown(const cv::Mat& stained, const cv::Mat& rgb, Mpp mpp) {
  constexpr int kLeastRedOverBlue = 20;
  constexpr Microns kReach{4};  // the radius of a nucleus
  if (!cv::hasNonZero(stained)) return stained;
  std::array<cv::Mat, 3> colours;
  cv::split(rgb, colours.data());
  cv::Mat beside = stained & (colours[0] - colours[2] >= kLeastRedOverBlue);
  const int side = 2 * cvRound(mpp.ToPixels(kReach)) + 1;
  cv::dilate(beside, beside, cv::Mat::ones(side, side, CV_8U));
  return stained & beside;
}

Labeller Cleaned(const EntropyRule& rule, const AreaSettings& settings, Mpp mpp) {
  return [=](const cv::Mat& rgb) {
    cv::Mat labels = rule.Label(rgb);
    cv::Mat brown = BesidePlainBrown(labels == kPositivePixel, rgb, mpp);
    labels = cv::min(labels, kNegativePixel);
    FillSmallHoles(brown, mpp.FromMm2(settings.largest_hole_um2 * 1e-6));
    brown = Opened(brown, mpp.ToPixels(settings.opening) / 2);
    DropSmallParts(brown, mpp.FromMm2(settings.smallest_part_um2 * 1e-6));
    return cv::Mat(labels | brown);
  };
}

Json ToJson(cv::Vec3f vector) { return {vector[0], vector[1], vector[2]}; }

}  // namespace

AreaMeter::AreaMeter(FinderSettings finder, AreaSettings area)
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

Stain AreaMeter::ChooseStain(const fs::path& path, std::optional<Stain> seen,
                             const std::string& marker) const {
  return finder_.ChooseStain(path, seen, marker, served_, "method");
}

AreaMeter::Fitted AreaMeter::Fit(const Slide& slide, const Survey& survey, const cv::Mat& wanted,
                                 const std::string& marker) const {
  const Stain stain = ChooseStain(slide.Path(), survey.stain, marker);
  const LoadedModel* unet = unet_ && unet_->model.stain == stain ? &*unet_ : nullptr;
  const Mpp mpp = unet != nullptr ? unet->model.mpp : std::max(area_.mpp, survey.mpp);
  Fitted fitted{survey.WithoutArtefacts(wanted, stain, finder_.artefacts),
                {slide, mpp.value / survey.mpp.value, kScaleTolerance},
                finder_.grid};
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
    const EntropyRule rule(SamplePixels(fitted.view, fitted));
    fitted.label = Cleaned(rule, area_, seen_at);
    const auto& [darkest, middle, lightest] = rule.Centroids();
    fitted.description = {{"method", "entropy"},
                          {"denominator", "brown and blue area"},
                          {"fit",
                           {{"centroids_rgb", {ToJson(darkest), ToJson(middle), ToJson(lightest)}},
                            {"component_lab", ToJson(rule.Component())},
                            {"threshold", rule.Threshold()}}}};
  } else {
    fitted.label = [threshold = static_cast<float>(area_.dab_threshold), meter = DabMeter(),
                    seen_at](const cv::Mat& rgb) {
      return cv::Mat(BesidePlainBrown(meter.Above(rgb, threshold), rgb, seen_at) | kNegativePixel);
    };
    fitted.description = {{"method", "dab"}, {"denominator", "tissue"}};
  }
  return fitted;
}

void AreaMeter::Fitted::LabelSlide(const Slide& slide, const Survey& survey,
                                   const std::string& progress_label,
                                   const LabelVisitor& visit) const {
  const auto inspect = [&](const SlideView& seen, const Tile& tile, const cv::Mat& window) {
    survey.RequirePixelsWhereTissueShows(slide, seen, tile, window);
  };
  LabelTiles({slide, survey.mpp, mask, inspect, progress_label}, view, grid, label, visit);
}

}  // namespace cdscore
